# An import brings three times the items that exist, all of one tenant and four times as large.
container: {throughput: 4000, partitions: 4}
items:
  existing: 1M
  size: 1KB
  fields: {tenant: {distinct: 100k}}
operations:
  get: {kind: read, knows: [id, tenant]}
  import: {kind: create, size: 4KB, fields: {tenant: {hot: {big: 100%}}}}
load: [{for: 20s, rate: 1500}]
jobs: {import: {do: import, count: 3M}}
keys: {tenant: /tenant, id: /id}
