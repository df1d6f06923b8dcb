# Each call also reads one of two items.
items:
  indexed: 5
  existing: 1M
  fields:
    userId: {distinct: 100k}
  types:
    config: {share: 0.0002%, size: 16KB, has: []}
    doc: {share: 99.9998%}
operations:
  open: {kind: read, type: doc, share: 100%, knows: [id, userId], then: [cfg]}
  cfg: {kind: read, type: config, knows: [id]}
load: [{for: 1h, rate: 15000}]
keys: {id: /id}
