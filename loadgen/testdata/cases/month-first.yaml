# Today's month is spread over many partitions by its data. The next one starts on one, with all the writes.
items:
  size: 1KB
  indexed: 5
  existing: 500M
  age: 30d
  fields:
    meterId: {distinct: 100k}
    at: {time: true}
operations:
  report: {kind: create}
load: [{for: 1h, rate: 2000}]
keys:
  key: ["{month(at)}", /meterId]
