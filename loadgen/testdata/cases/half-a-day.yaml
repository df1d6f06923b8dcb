# The load writes 82 GB to one value.
items:
  size: 4KB
  indexed: 5
  existing: 1M
  fields:
    t: {distinct: 100, hot: {big: 50%}}
    at: {time: true}
operations:
  w: {kind: create}
load: [{for: 12h, rate: 1000}]
keys: {t: /t, d: "{t}_{day(at)}"}
