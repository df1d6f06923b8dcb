# Nine replaces for each create renew the time to live.
items: {existing: 1M, size: 4KB, fields: {t: {distinct: 100, hot: {big: 40%}}}}
operations:
  add: {kind: create, share: 10%}
  save: {kind: replace, share: 90%}
load: [{for: 24h, rate: 100}]
keys: {t: /t}
growth: {horizon: 1y, ttl: 7d}
