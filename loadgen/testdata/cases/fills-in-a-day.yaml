# The day's load writes 41 GB under one value.
items:
  fields:
    at: {time: true}
operations:
  w: {kind: create}
load: [{for: 24h, rate: 500}]
keys: {d: "{day(at)}"}
