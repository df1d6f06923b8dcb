# From 09:00 to 15:00 the load is 91.7% of its top, and "big" then holds 30 GB.
items: {existing: 1000, size: 4KB, fields: {t: {distinct: 100, hot: {big: 80%}}}}
operations:
  c: {kind: create}
load: [{for: 24h, rate: 500, curve: office}]
keys: {t: /t}
growth: {horizon: 1y, ttl: 6h}
