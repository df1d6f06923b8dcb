# One id takes most of the writes.
items:
  size: 2KB
  indexed: 5
  existing: 100k
  id: "{productId}"
  fields:
    productId: {distinct: 100k, hot: {console: 60%}}
    sellerId: {distinct: 1000}
    at: {time: true}
operations:
  reserve: {kind: replace}
load: [{for: 10m, rate: 1500}]
keys:
  product: /productId
  seller: /sellerId
  random-buckets: "{productId}-{random(16)}"
  product-day: "{productId}_{day(at)}"
