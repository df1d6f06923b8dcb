# A worker polls for new events, and marks each as sent.
items:
  existing: 1M
  fields:
    orderId: {distinct: 1M}
    status: {values: {new: 1%, sent: 99%}}
operations:
  put: {kind: create, share: 80%, fields: {status: {values: [new]}}}
  poll: {sql: "SELECT TOP 100 * FROM c WHERE c.status = 'new'", share: 20%, then: [{do: mark, times: results}]}
  mark: {kind: patch, knows: [id, orderId], changes: [status]}
load: [{for: 24h, rate: 100}]
keys: {order: /orderId}
growth: {horizon: 3d}
