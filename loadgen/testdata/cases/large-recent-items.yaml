# The tenant that takes half of the reads writes the large items.
items:
  indexed: 5
  existing: 10M
  fields:
    t: {distinct: 1000, hot: {media: 1%}}
operations:
  small: {kind: create, share: 9%, size: 1KB, fields: {t: {hot: {media: 0.001%}}}}
  big: {kind: create, share: 0.1%, size: 128KB, fields: {t: {hot: {media: 99%}}}}
  r: {kind: read, share: 90.9%, knows: [id,t], pick: {recent: 1h}, fields: {t: {hot: {media: 50%}}}}
load: [{for: 2h, rate: 3000}]
keys: {t: /t}
