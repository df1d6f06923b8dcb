# A device's days lie on one partition.
container: {throughput: 10000, partitions: 20}
items:
  existing: 1M
  age: 365d
  fields:
    device: {distinct: 1000}
    at: {time: true}
operations:
  hist: {kind: query, where: [device], since: {at: 14d}}
load: [{for: 1h, rate: 500}]
keys: {dev: /device, nested: [/device, "{day(at)}"]}
