# The newest hundred of a year's items are all of today.
items:
  size: 16KB
  indexed: 5
  existing: 150M
  age: 1y
  fields:
    shelf: {range: [1, 300]}
    at: {time: true}
operations:
  front: {kind: query, order_by: at desc, limit: 100}
load: [{for: 1h, rate: 250}]
keys:
  key: "{day(at)}"
