# One tenant has 300 items, and each of the other ten has 10.
container: {throughput: 100000, partitions: 10}
items:
  size: 1KB
  existing: 400
  fields: {tenant: {distinct: 10, hot: {big: 75%}}}
operations:
  find: {kind: query, where: [tenant], share: 50%, then: [{do: add, times: results}]}
  add: {kind: create}
  again: {kind: query, where: [tenant], share: 50%, pick: {recent: 1d}}
load: [{for: 5min, rate: 1}]
keys: {key: /tenant}
