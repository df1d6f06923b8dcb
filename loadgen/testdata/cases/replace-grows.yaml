# Each item is replaced at 50 KB.
items: {existing: 1M, fields: {t: {distinct: 100, hot: {big: 10%}}}}
operations:
  w: {kind: create, share: 10%}
  u: {kind: replace, share: 10%, size: 50KB, pick: recent}
  r: {kind: read, share: 80%, knows: [id,t]}
load: [{for: 24h, rate: 10}]
keys: {t: /t, id: /id}
growth: {horizon: 1y}
