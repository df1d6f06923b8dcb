# A rename rewrites all of a user's posts, of which there are 8.55 more each day.
items:
  existing: 1M
  fields: {u: {distinct: 100k}}
operations:
  post: {kind: create, share: 99%}
  rename: {kind: query, where: [u], share: 1%, then: [{do: fix, times: results, async: true}]}
  fix: {kind: patch, knows: [id,u]}
load: [{for: 24h, rate: 10}]
keys: {u: /u}
growth: {horizon: 1y}
