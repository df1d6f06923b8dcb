# Each item is patched nine times in its first 20 days.
items:
  existing: 1000000
  size: 2KB
  fields:
    tenantId: {distinct: 200, hot: {big: 40%}}
operations:
  login: {kind: create, share: 10%}
  touch: {kind: patch, share: 90%, knows: [id, tenantId], pick: {recent: 20d}}
load: [{for: 24h, rate: 100}]
keys: {t: /tenantId}
growth: {horizon: 1y, ttl: 21d}
