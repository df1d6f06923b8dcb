# Two large tenants are hashed anew each hour, and share one of 200 partitions about once in eight days.
container: {throughput: 1200000, partitions: 200}
items:
  size: 1KB
  indexed: 5
  existing: 1M
  fields:
    tenant: {distinct: 5000, hot: {acme: 20%, zenith: 20%}}
    at: {time: true}
operations:
  write: {kind: create}
load: [{for: 1h, rate: 3000}]
keys:
  key: "{tenant}_{hour(at)}"
