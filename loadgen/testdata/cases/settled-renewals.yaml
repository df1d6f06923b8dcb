# As many items expire as arrive, from the first day on.
items:
  size: 1KB
  indexed: 5
  existing: 129M
  age: 1y
  fields:
    tenantId: {distinct: 1000, hot: {big: 11%}}
operations:
  new: {kind: create, share: 20%}
  touch: {kind: patch, share: 80%, knows: [id, tenantId]}
load: [{for: 24h, rate: 100}]
keys: {tenant: /tenantId}
growth: {horizon: 1y, ttl: 30d}
