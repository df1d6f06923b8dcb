# One hour has most of the day's writes.
items:
  size: 16KB
  indexed: 5
  existing: 1M
  fields:
    t: {distinct: 100, hot: {big: 50%}}
    at: {time: true}
operations:
  w: {kind: create}
load: [{for: 23h, rate: 10},{for: 1h, rate: 1000}]
keys: {h: "{t}_{hour(at)}"}
growth: {horizon: 1y, per_day: 4428000}
