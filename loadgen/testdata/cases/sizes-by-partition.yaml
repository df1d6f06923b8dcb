container: {throughput: 40000, partitions: 4}
items:
  existing: 200
  fields: {user: {distinct: 10}}
  types: {small: {share: 50%, size: 1KB}, large: {share: 50%, size: 100KB}}
operations: {all: {kind: query}}
load: [{for: 5min, rate: 10}]
keys: {key: /type}
