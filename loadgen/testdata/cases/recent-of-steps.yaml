# Three in four new items are large ones, which a step writes.
items: {size: 1KB, indexed: 5, existing: 1M, fields: {tenantId: {distinct: 1000}}}
operations:
  add: {kind: create, share: 20%, then: [{do: attach, times: 3}]}
  attach: {kind: create, size: 64KB}
  get: {kind: read, share: 80%, knows: [id], pick: recent}
container: {throughput: 100000}
load: [{for: 5min, rate: 500}]
keys: {id: /id}
