# Patches bring old items into a window.
items:
  existing: 1000000
  fields:
    tenantId: {distinct: 100, hot: {big: 20%}}
    updatedAt: {time: true}
operations:
  w: {kind: create, share: 1%}
  a: {kind: patch, share: 89%, knows: [id, tenantId], changes: [updatedAt]}
  sync: {kind: query, share: 10%, where: [tenantId], since: {updatedAt: 5m}}
load: [{for: 24h, rate: 500}]
keys: {t: /tenantId}
growth: {horizon: 90d}
