# Lesson: the hot value moves. Over the whole run no product stands out enough to overload a partition, yet /productId
# is throttled in each sale, on another partition each time. Buckets for the one product that was hot last time do not
# help with the next one. Buckets for every product do.
description: Two flash sales in a row, each for another product.

container:
  throughput: 30000           # five partitions of 6,000 RU/s

items:
  size: 700B
  indexed: 10
  existing: 3000000
  fields:
    productId: {distinct: 20000, zipf: 0.5, format: "sku-{n}"}
    shopperId: {distinct: 5000000, format: "shopper-{n}"}
    reservedAt: {time: true}

operations:
  reserve: {kind: create, share: 75%}
  confirm: {kind: read, share: 23%, knows: [id, productId, shopperId], pick: recent}
  latest: {kind: query, share: 2%, where: [productId], order_by: reservedAt desc, limit: 20}

load:
  - {for: 2s, rate: 400, warmup: true}
  - {name: browsing, for: 6s, rate: 600}
  - {name: console drop, for: 8s, rate: 1600, fields: {productId: {hot: {game-console: 55%}}}}
  - {name: sneaker drop, for: 8s, rate: 1600, fields: {productId: {hot: {retro-sneaker: 55%}}}}

keys:
  product: /productId
  console-buckets:
    by: productId
    cases: {game-console: "{productId}-{hash(shopperId, 16)}"}
    else: "{productId}"
  all-buckets: "{productId}-{hash(shopperId, 16)}"
