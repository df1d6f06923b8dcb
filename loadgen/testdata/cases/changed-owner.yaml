# A patch would move an order to another container.
items:
  existing: 1000000
  size: 2KB
  fields:
    tenantId: {distinct: 200, hot: {big: 40%}}
    status: {values: {open: 1%, done: 99%}}
operations:
  place: {kind: create, share: 50%, fields: {status: {values: [open]}}}
  finish: {kind: patch, share: 50%, knows: [id, tenantId, status], changes: [status], fields: {status: {values: [open]}}}
load: [{for: 24h, rate: 200}]
designs:
  split:
    containers:
      live: {key: /tenantId, only: {status: [open]}}
      rest: {key: /id}
growth: {horizon: 1y}
