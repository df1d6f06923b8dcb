container: {throughput: 20000, partitions: 8}
trace:
  file: rows.csv
  time: placedAt
  speed: 600
  operation: op
operations:
  create: {kind: create}
  read: {kind: read, knows: [id, customerId]}
keys:
  customer: /customerId
  customer-day: "{customerId}_{day(placedAt)}"
