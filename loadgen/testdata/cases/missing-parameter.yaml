# Half of the items have no coupon, and each coupon is on ten.
container: {throughput: 2000}
items:
  existing: 1M
  fields:
    customerId: {distinct: 100k}
    coupon: {distinct: 50k, missing: 50%}
operations:
  place: {kind: create, share: 50%}
  byCoupon: {share: 50%, sql: "SELECT * FROM c WHERE c.coupon = @c"}
load: [{for: 60s, rate: 100}]
keys: {customer: /customerId}
