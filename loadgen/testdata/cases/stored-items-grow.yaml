# Replaces make the stored items eight times as large.
items:
  existing: 10000000
  size: 1KB
  fields:
    tenantId: {distinct: 200, hot: {big: 40%}}
operations:
  enrich: {kind: replace, share: 50%, size: 8KB}
  read: {kind: read, share: 49.9%, knows: [id, tenantId]}
  new: {kind: create, share: 0.1%}
load: [{for: 24h, rate: 100}]
keys: {t: /tenantId}
growth: {horizon: 1y}
