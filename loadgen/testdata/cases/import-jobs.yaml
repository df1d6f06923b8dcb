# One job a day gets all of that day's rows.
items:
  existing: 1000010
  size: 2KB
  fields:
    importId: {distinct: 10}
    at: {time: true}
  types:
    job: {share: 0.001%, id: "{importId}"}
    row: {share: 99.999%}
operations:
  start: {kind: create, type: job, share: 0.000005%}
  add: {kind: read, type: job, knows: [id], share: 99.999995%, pick: {recent: 1d}, then: [row]}
  row: {kind: create, type: row}
load: [{for: 24h, rate: 231.5}]
keys: {job: /importId, b: "{importId}-{random(10)}"}
growth: {horizon: 1y}
