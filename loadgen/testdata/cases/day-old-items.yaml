# Items live for a day. At noon half of them are yesterday's, and towards midnight none is.
items:
  size: 1KB
  indexed: 5
  existing: 4.32M
  age: 1d
  fields:
    session: {distinct: 1, lifetime: 1d}
    at: {time: true}
operations:
  write: {kind: create, share: 0.4%}
  read: {kind: read, share: 99.6%, knows: [id, at, session]}
load: [{for: 1h, rate: 12500}]
keys:
  key: "{day(at)}"
