# "big" holds 1,200 of a query's 1,500 matches.
container: {partitions: 10}
items:
  existing: 15M
  fields: {tenant: {distinct: 1000, hot: {big: 80%}}, sku: {distinct: 10000}}
operations:
  by-sku: {kind: query, where: [sku]}
load: [{for: 60s, rate: 200}]
keys: {tenant: /tenant, id: /id}
