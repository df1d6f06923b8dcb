# As many deletes as inserts, but they come from a fifth of the users.
items:
  size: 1KB
  existing: 1M
  fields:
    userId: {distinct: 1000}
operations:
  put: {kind: create, share: 50%}
  take: {kind: delete, share: 50%, knows: [id, userId], fields: {userId: {distinct: 200}}}
load: [{for: 24h, rate: 20}]
keys: {user: /userId}
growth: {horizon: 100d}
