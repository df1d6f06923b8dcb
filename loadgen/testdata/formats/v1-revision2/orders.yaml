# Lesson: a key must keep a batch together, and must never change. Customer and order both keep an order's lines in
# one logical partition, but only the customer finds "my orders" without asking every partition. A key on status fails
# outright: shipping an order changes it, and an item's key cannot change.
#
# The nightly job shows limits by operation. It may be throttled, and checkout may not.
description: A shop writes each order as one transactional batch, with a nightly job on top.

container:
  throughput: 18000           # three partitions of 6,000 RU/s

items:
  size: 1KB
  indexed: 12
  existing: 4000000
  age: 1y
  fields:
    customerId: {distinct: 300000, zipf: 0.5, format: "customer-{n}"}
    orderId: {unique: true, format: "order-{n}"}
    productId: {distinct: 20000, zipf: 0.9, format: "sku-{n}"}
    status: {values: {placed: 5%, shipped: 10%, delivered: 85%}}
    placedAt: {time: true}

operations:
  checkout:
    kind: batch
    share: 20%
    count: [1, 6]
    same: [orderId, customerId, status]
    fields: {status: {values: [placed]}}
    limits: {p99: 250ms}
  view: {kind: read, share: 45%, knows: [id, orderId, customerId]}
  my-orders: {kind: query, share: 24%, where: [customerId], order_by: placedAt desc, limit: 20}
  ship: {kind: patch, share: 10%, knows: [id, orderId, customerId], changes: [status], pick: recent}
  dashboard: {kind: query, share: 1%, where: [status], since: {placedAt: 1d}, aggregate: true, ru_per_1000_matches: 2}
  settle: {kind: patch, share: 0%, knows: [id, orderId, customerId], changes: [status], limits: none}

load:
  - {for: 2s, rate: 200, warmup: true}
  - {name: daytime, for: 10s, rate: 800}
  - {name: nightly job, for: 10s, rate: 800, plus: {settle: 400}}

keys:
  customer: /customerId
  order: /orderId
  status: /status

growth: {per_day: 200000, horizon: 3y}    # more data means more partitions for "my orders" to ask
