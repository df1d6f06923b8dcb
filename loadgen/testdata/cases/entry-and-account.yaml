# An entry is written now, and its account when it was opened. Both are of one year only until that ends.
items:
  size: 1KB
  existing: 1M
  age: 14d
  fields:
    accountId: {distinct: 10k}
    at: {time: true}
  types:
    account: {share: 1%, id: "{accountId}"}
    entry: {share: 99%}
operations:
  post: {kind: batch, share: 100%, steps: [entry, balance], same: [accountId]}
  entry: {kind: create, type: entry}
  balance: {kind: patch, type: account, knows: [id]}
load: [{for: 1h, rate: 100}]
keys:
  account: /accountId
  year: "{accountId}_{year(at)}"
growth: {horizon: 2y, per_day: 1000}
