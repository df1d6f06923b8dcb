# Ten times a day a tenant's items are all deleted. The large tenant is picked for half of those.
items:
  size: 1KB
  existing: 1000
  fields:
    tenantId: {distinct: 1001, hot: {big: 10%}}
operations:
  put: {kind: create, share: 100%}
  clear:
    {kind: query, where: [tenantId], fields: {tenantId: {hot: {big: 50%}}}, limits: none, then: [{do: take, times: results}]}
  take: {kind: delete, knows: [id, tenantId]}
load: [{for: 24h, rate: 1, plus: {clear: 0.00011574}}]
keys: {tenant: /tenantId}
growth: {horizon: 2y}
