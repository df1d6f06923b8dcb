# Only one tenant's items grow.
items:
  existing: 100000
  fields:
    tenantId: {distinct: 100, hot: {studio: 5%}}
operations:
  w: {kind: create, share: 96%}
  att: {kind: replace, share: 4%, size: 64KB, pick: recent, fields: {tenantId: {hot: {studio: 100%}}}}
load: [{for: 24h, rate: 2}]
keys: {t: /tenantId, i: /id}
growth: {horizon: 1y}
