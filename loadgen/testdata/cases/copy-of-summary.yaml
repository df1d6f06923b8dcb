# In the design c, the container d copies items of 500 bytes.
container: {regions: 2}
items:
  existing: 1M
  fields: {t: {distinct: 100, hot: {big: 10%}}, c: {distinct: 100k}}
  types:
    log: {share: 90%, ttl: 7d, size: 100B, indexed: 2, has: [t]}
    order: {share: 10%, size: 10KB}
operations:
  w: {kind: create, share: 50%}
  r: {kind: query, share: 50%, where: [c], limit: 20}
load: [{for: 24h, rate: 20}]
designs:
  a:
    containers:
      m: {key: /id}
      c: {key: /c, copy_of: m, types: [order]}
  b:
    containers:
      m: {key: /id}
      c: {key: /c, copy_of: m, size: 1KB, indexed: 3}
  c:
    containers:
      m: {key: /id}
      c: {key: /c, copy_of: m, size: 500B}
      d: {key: /t, copy_of: c}
growth: {horizon: 1y}
