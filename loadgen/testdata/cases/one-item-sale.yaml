# The value that the sale makes hot has one item.
items:
  size: 2KB
  indexed: 5
  existing: 100k
  fields:
    productId: {distinct: 100k, hot: {console: 0.001%}}
operations:
  view: {kind: read, share: 50%, knows: [id, productId]}
  reserve: {kind: patch, share: 50%, knows: [id, productId]}
load:
  - {name: sale, for: 10m, rate: 3000, fields: {productId: {hot: {console: 60%}}}}
keys: {product: /productId, id: /id, buckets: "{productId}-{hash(id, 16)}"}
