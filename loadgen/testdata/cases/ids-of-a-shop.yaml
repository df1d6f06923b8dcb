# Each shop numbers its own receipts.
items:
  id: "{receiptNo}"
  id_within: [shopId]
  fields:
    shopId: {distinct: 100}
    receiptNo: {distinct: 1000, within: shopId}
    clerkId: {distinct: 1000}
operations:
  add: {kind: create}
load: [{for: 1h, rate: 10}]
keys: {id: /id, shop: /shopId}
designs:
  indexed:
    containers:
      receipts: {key: /shopId}
      by-clerk: {key: /clerkId, index_of: receipts, mode: autoscale}
