container: {throughput: 2000, partitions: 2}
items:
  existing: 1000
  fields:
    tenant: {distinct: 6, hot: {contoso: 80%}, missing: 5%}
operations:
  add: {kind: create, share: 90%, ru: 10}
  find: {kind: query, share: 10%, where: [tenant], limit: 5}
load:
  - {for: 1s, rate: 50, warmup: true}
  - {name: busy, for: 5s, rate: 160}
keys: {tenant: /tenant, nested: [/tenant, /id], id: /id}
chosen: id
client: {retries: 1}
growth: {per_day: 100k, horizon: 2y}
