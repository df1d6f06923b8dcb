container: {throughput: 1000}
items:
  existing: 200
  fields:
    tenant: {distinct: 6, hot: {contoso: 80%}}
operations:
  add: {kind: create, share: 80%}
  get: {kind: read, share: 20%, knows: [id, tenant]}
load:
  - {name: busy, for: 3s, rate: 130}
keys: {tenant: /tenant, id: /id}
client: {retries: 1}
