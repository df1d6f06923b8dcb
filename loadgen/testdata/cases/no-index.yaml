# A read without the key must scan for its item.
container: {throughput: 400, indexing: {indexingMode: none}}
items:
  existing: 10M
  fields:
    t: {distinct: 1000}
operations:
  r: {kind: read, knows: [id]}
load: [{for: 1h, rate: 100}]
keys: {t: /t, id: /id}
