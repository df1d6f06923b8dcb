# Items stay for hours, so none reaches its time to live.
container: {mode: serverless}
items:
  indexed: 5
  existing: 1M
  fields:
    t: {distinct: 100000}
operations:
  w: {kind: create, share: 50%}
  d: {kind: delete, share: 50%, knows: [id,t]}
load: [{for: 24h, rate: 100}]
keys: {t: /t}
growth: {horizon: 1y, ttl: 30d}
