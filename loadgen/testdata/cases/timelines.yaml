# Each post writes an entry for each follower, and authors gain followers.
items:
  indexed: 5
  existing: 1M
  fields:
    authorId: {distinct: 100k}
    readerId: {distinct: 100k}
  types:
    follow: {share: 99.9%, size: 200B}
    entry: {share: 0.1%, size: 300B, ttl: 30d}
operations:
  follow: {kind: create, type: follow, share: 10%}
  post: {kind: query, type: follow, share: 90%, where: [authorId], then: [{do: deliver, times: results, async: true}]}
  deliver: {kind: create, type: entry}
load: [{for: 24h, rate: 10}]
keys: {k: {by: type, cases: {follow: /authorId}, else: /readerId}}
growth: {horizon: 1y}
