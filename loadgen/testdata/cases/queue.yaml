# Items are created open, changed to done and deleted, all at one rate.
items: {existing: 1M, fields: {t: {distinct: 100, hot: {big: 10%}}, st: {values: [open, done]}}}
operations:
  w: {kind: create, share: 33.33%, fields: {st: {values: [open]}}}
  p: {kind: patch, share: 33.34%, knows: [id,t], changes: [st], fields: {st: {values: [open]}}}
  d: {kind: delete, share: 33.33%, knows: [id,t], fields: {st: {values: [done]}}}
load: [{for: 24h, rate: 30}]
keys: {t: /t, id: /id}
growth: {horizon: 1y}
