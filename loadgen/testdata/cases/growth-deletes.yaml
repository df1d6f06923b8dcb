# Locks net to nothing. "big" gets a fifth of 345,600 orders of 1 KB a day.
items:
  existing: 1000
  fields: {tenant: {distinct: 1000, hot: {big: 20%}}}
  types: {order: {share: 50%}, lock: {share: 50%, size: 100B}}
operations:
  order: {kind: create, type: order, share: 4%}
  lock: {kind: create, type: lock, share: 48%}
  unlock: {kind: delete, type: lock, share: 48%, knows: [id, tenant]}
load: [{for: 24h, rate: 100}]
keys: {tenant: /tenant}
growth: {horizon: 3y}
