# One operation in ten thousand is a batch, and only those of one small tenant fall into buckets.
items:
  size: 1KB
  existing: 1M
  fields:
    tenant: {distinct: 1000, hot: {acme: 2%}}
    user: {distinct: 1000, within: tenant}
operations:
  open: {kind: read, share: 99.99%, knows: [id, tenant, user]}
  invite: {kind: batch, share: 0.01%, count: 3, same: [tenant]}
load: [{for: 1h, rate: 1000}]
keys:
  key: {by: tenant, cases: {acme: "{tenant}-{hash(user,8)}"}, else: "{tenant}"}
