# A small tenant makes half of the edits, and half of the requests for what has changed.
items:
  size: 1KB
  indexed: 5
  existing: 100M
  age: 3y
  fields:
    tenantId: {distinct: 1000, hot: {big: 2%}}
    updatedAt: {time: true}
operations:
  edit: {kind: patch, share: 90%, knows: [id, tenantId], changes: [updatedAt], fields: {tenantId: {hot: {big: 50%}}}}
  sync: {kind: query, share: 10%, where: [tenantId], since: {updatedAt: 1m}, fields: {tenantId: {hot: {big: 50%}}}}
load: [{for: 24h, rate: 500}]
keys: {tenant: /tenantId}
