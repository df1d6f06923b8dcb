# A hundred users, and one more a day, share the events.
items:
  existing: 100k
  fields: {u: {distinct: 100}}
  types:
    user: {share: 0.1%, id: "{u}"}
    ev: {share: 99.9%}
operations:
  b: {kind: batch, steps: [ev, touch], same: [u], share: 100%}
  ev: {kind: create, type: ev}
  su: {kind: create, type: user}
  touch: {kind: patch, type: user, knows: [id]}
load: [{for: 24h, rate: 200, plus: {su: 0.00001157}}]
keys: {u: /u}
growth: {horizon: 1y}
