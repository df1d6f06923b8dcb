# A queue in which one small tenant's items are hardly ever taken.
items:
  size: 1KB
  existing: 10M
  fields:
    tenantId: {distinct: 1000, hot: {stuck: 1.5%}}
operations:
  put: {kind: create, share: 50%}
  take: {kind: delete, share: 50%, knows: [id, tenantId], fields: {tenantId: {hot: {stuck: 0.1%}}}}
load: [{for: 24h, rate: 400}]
keys: {tenant: /tenantId}
growth: {horizon: 1y}
