# The query asks both containers, each of which has one partition.
container: {throughput: 5000, partitions: 1}
items:
  size: 1KB
  existing: 100k
  fields:
    tenant: {distinct: 20, hot: {big: 10%}}
    status: {values: {open: 20%, done: 80%}}
    order: {unique: true}
  types: {event: {share: 50%}, note: {share: 50%}}
operations:
  find: {sql: "SELECT * FROM c WHERE (c.tenant = 'big' OR c.status = 'open') AND c.price > 10"}
load: [{for: 5min, rate: 10}]
designs:
  two: {containers: {some: {key: /order, only: {tenant: [big]}}, rest: {key: /order}}}
