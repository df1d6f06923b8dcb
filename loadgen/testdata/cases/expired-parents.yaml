# A session gets 100 events, on any day.
items:
  existing: 8.64M
  fields: {s: {distinct: 86400}}
  types:
    sess: {share: 1%, id: "{s}", ttl: 1d}
    ev: {share: 99%}
operations:
  b: {kind: batch, steps: [ev, touch], same: [s], share: 50%}
  ev: {kind: create, type: ev}
  su: {kind: create, type: sess, share: 0.5%}
  touch: {kind: read, type: sess, knows: [id]}
  q: {kind: query, type: ev, where: [s], share: 49.5%}
load: [{for: 24h, rate: 200}]
keys: {s: /s}
growth: {horizon: 1y}
