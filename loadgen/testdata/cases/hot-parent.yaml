# "big" is drawn for a fifth of the batches, however many tenants sign up.
items:
  existing: 1M
  fields: {t: {distinct: 1000, hot: {big: 20%}}}
  types:
    tenant: {share: 0.1%, id: "{t}"}
    event: {share: 99.9%}
operations:
  signup: {kind: create, type: tenant, share: 0.01%}
  log: {kind: batch, share: 99.99%, steps: [add, touch], same: [t]}
  add: {kind: create, type: event}
  touch: {kind: patch, type: tenant, knows: [id], fields: {t: {hot: {big: 20%}}}}
load: [{for: 24h, rate: 10}]
keys: {t: /t}
growth: {horizon: 1y}
