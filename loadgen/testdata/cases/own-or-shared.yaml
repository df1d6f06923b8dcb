# Each query lists one small value and one large one.
items:
  size: 1KB
  indexed: 5
  existing: 1M
  fields:
    tenantId: {distinct: 100k, hot: {shared: 0.02%}}
operations:
  templates: {sql: "SELECT * FROM c WHERE c.tenantId IN (@tenant, 'shared')"}
load: [{for: 1h, rate: 1000}]
keys: {tenant: /tenantId}
