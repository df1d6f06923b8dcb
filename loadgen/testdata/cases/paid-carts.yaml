# Paid carts grow and stay, and the others are deleted.
items:
  existing: 100000
  fields:
    tenantId: {distinct: 100, hot: {big: 30%}}
    status: {values: {cart: 10%, paid: 90%}}
operations:
  place: {kind: create, share: 50%, fields: {status: {values: [cart]}}}
  pay: {kind: patch, share: 10%, knows: [id, tenantId], changes: [status], size: 8KB, fields: {status: {values: [cart]}}}
  drop: {kind: delete, share: 40%, knows: [id, tenantId], fields: {status: {values: [cart]}}}
load: [{for: 24h, rate: 5}]
keys: {t: /tenantId}
growth: {horizon: 1y}
