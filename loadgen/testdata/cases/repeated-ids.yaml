# Each of 400 branches has every title.
items:
  existing: 2M
  id: "{isbn}"
  id_within: [branchId]
  fields:
    branchId: {distinct: 400}
    isbn: {distinct: 5000}
operations:
  copies: {kind: query, where: [isbn]}
load: [{for: 1h, rate: 100}]
keys: {branch: /branchId}
