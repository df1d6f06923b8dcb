# A checkout empties its cart, so those that are checked out settle at ten items.
items:
  existing: 200k
  fields: {c: {distinct: 100k}}
operations:
  add: {kind: create, share: 90.9%}
  checkout: {kind: query, where: [c], share: 9.1%, then: [{do: rm, times: results}]}
  rm: {kind: delete, knows: [id, c]}
load: [{for: 24h, rate: 11}]
keys: {c: /c}
growth: {horizon: 1y}
