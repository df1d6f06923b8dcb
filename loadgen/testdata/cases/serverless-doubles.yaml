# Both keys use the same RU, but under one a partition passes the 5,000 RU/s that serverless gives it.
container: {mode: serverless}
items:
  size: 1KB
  existing: 190M
  fields:
    tenant: {distinct: 1000}
    user: {distinct: 1M}
operations:
  open: {kind: read, knows: [id, tenant, user], fields: {tenant: {hot: {acme: 70%}}}}
load: [{for: 24h, rate: 5000}]
keys: {tenant: /tenant, user: /user}
growth: {horizon: 2y, traffic: 2x}
