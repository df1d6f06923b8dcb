# A scan is written with its pages, and then read.
items:
  existing: 1M
  fields:
    scanId: {unique: true}
  types:
    scan: {share: 5%}
    page: {share: 95%}
operations:
  store: {kind: create, type: scan, share: 1%, then: [{do: page, times: 19}]}
  page: {kind: create, type: page}
  show: {kind: query, type: page, share: 99%, where: [scanId], pick: {recent: 1h}}
load: [{for: 2h, rate: 100}]
keys: {scan: /scanId}
