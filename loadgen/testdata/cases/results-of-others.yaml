# Each result is read again. None of them is the large tenant's.
items:
  size: 1KB
  existing: 1M
  fields:
    tenantId: {distinct: 100, hot: {big: 50%}}
operations:
  list: {sql: "SELECT TOP 10 * FROM c WHERE c.tenantId != 'big'", share: 50%, then: [{do: get, times: results}]}
  find: {sql: "SELECT * FROM c WHERE c.email = @email", share: 50%}
  get: {kind: read, knows: [id, tenantId]}
load: [{for: 1h, rate: 100}]
designs:
  apart:
    containers:
      large: {key: /id, only: {tenantId: [big]}, partitions: 1, throughput: 5000}
      rest: {key: /tenantId, partitions: 1, throughput: 5000}
