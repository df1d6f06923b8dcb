# Each patch moves its item to today in the copy.
items:
  size: 4KB
  indexed: 5
  existing: 100M
  age: 1y
  fields:
    customerId: {distinct: 1M}
    updatedAt: {time: true}
operations:
  u: {kind: patch, share: 99%, knows: [id, customerId], changes: [updatedAt]}
  q: {kind: query, share: 1%, since: {updatedAt: 1h}, limit: 50}
load: [{for: 1h, rate: 1500}]
designs:
  cp:
    containers:
      m: {key: /customerId}
      c: {key: "{day(updatedAt)}", copy_of: m}
