# A tenant's 300 items lie in 30 days, but the load has just written all of the small tenants' anew.
container: {throughput: 40000, partitions: 4}
items:
  size: 100KB
  existing: 30000
  age: 30d
  fields: {tenant: {distinct: 10, hot: {big: 90%}}, at: {time: true}}
operations:
  add: {kind: create, share: 50%, fields: {tenant: {hot: {big: 0%}}}}
  find: {kind: query, share: 50%, where: [tenant], since: {at: 30d}, limit: 1, fields: {tenant: {hot: {big: 0%}}}}
load: [{for: 5min, rate: 2}]
keys: {key: "{day(at)}"}
