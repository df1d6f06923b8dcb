container: {throughput: 2000}
items:
  existing: 2M
  size: 2KB
  fields:
    tenant: {distinct: 40, zipf: 0.8, hot: {contoso: 40%}}
    at: {time: true}
operations:
  add: {kind: create, share: 60%}
  get: {kind: read, share: 35%, knows: [id, tenant]}
  latest: {kind: query, share: 5%, where: [tenant], order_by: at desc, limit: 5}
load:
  - {name: busy, for: 5s, rate: 60}
keys: {tenant: /tenant, id: /id}
chosen: tenant
growth: {per_day: 100k, horizon: 2y, traffic: 2x}
