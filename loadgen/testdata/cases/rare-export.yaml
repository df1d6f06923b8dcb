# A rare, huge query decides the size, which estimates of placements tell only roughly.
items:
  size: 1KB
  indexed: 5
  existing: 100M
  fields:
    tenant: {distinct: 10000, hot: {big: 4%}}
operations:
  open: {kind: read, share: 100%, knows: [id, tenant]}
  export: {kind: query, where: [tenant], page: 1000}
load: [{for: 24h, rate: 20000, plus: {export: 0.02}}]
keys: {key: /tenant}
