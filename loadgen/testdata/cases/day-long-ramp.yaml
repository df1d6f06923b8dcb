# The ramp's last hour writes twice the mean.
items:
  size: 16KB
  indexed: 5
  existing: 1M
  fields:
    t: {distinct: 100, hot: {big: 50%}}
    at: {time: true}
operations:
  w: {kind: create}
load: [{for: 24h, rate: 1, to: 1000}]
keys: {h: "{t}_{hour(at)}"}
growth: {horizon: 1y}
