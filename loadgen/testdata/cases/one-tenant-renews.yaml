# Half of the patches, which renew a time to live, are one small tenant's.
items:
  size: 1KB
  indexed: 5
  existing: 1M
  fields:
    tenantId: {distinct: 1000, hot: {big: 5%}}
operations:
  new: {kind: create, share: 50%}
  touch: {kind: patch, share: 50%, knows: [id, tenantId], fields: {tenantId: {hot: {big: 50%}}}}
load: [{for: 24h, rate: 200}]
keys: {tenant: /tenantId}
growth: {horizon: 1y, ttl: 30d}
