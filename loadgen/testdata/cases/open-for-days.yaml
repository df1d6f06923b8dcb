# Orders are closed within a week.
items:
  size: 1KB
  indexed: 5
  existing: 1M
  fields:
    t: {distinct: 1000, hot: {big: 10%}}
    status: {values: {open: 0.1%, done: 99.9%}}
operations:
  new: {kind: create, share: 45%, fields: {status: {values: [open]}}}
  close: {kind: patch, share: 45%, knows: [id, t], changes: [status], pick: {recent: 7d}}
  open: {share: 10%, sql: "SELECT VALUE COUNT(1) FROM c WHERE c.t=@t AND c.status='open'"}
load: [{for: 24h, rate: 100}]
keys: {tenant: /t}
growth: {horizon: 1y, ttl: 30d}
