# Three articles share 9,000 reads a second.
container: {throughput: 20000, partitions: 10}
items: {existing: 1M, fields: {author: {distinct: 1000}}}
operations:
  read: {kind: read, knows: [id], pick: {recent: 5m}, share: 100%}
  publish: {kind: create}
load: [{for: 10m, rate: 9000, plus: {publish: 0.01}}]
keys: {id: /id}
