# A few items today, and hundreds of millions at the horizon.
items: {size: 16KB, indexed: 5, existing: 10k, fields: {at: {time: true}}}
operations:
  add: {kind: create, share: 0.02%}
  get: {kind: read, share: 99.98%, knows: [id], pick: {zipf: 0.8}}
load: [{for: 24h, rate: 50000}]
keys: {id: /id}
growth: {horizon: 1y, traffic: 5x}
