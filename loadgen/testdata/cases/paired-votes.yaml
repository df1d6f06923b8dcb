# The id's widest field is the skewed one.
items:
  existing: 4M
  size: 2KB
  id: "{songId}_{fanId}"
  fields:
    songId: {distinct: 200M, hot: {anthem: 4%}}
    fanId: {distinct: 80M, hot: {bot: 2%}}
operations:
  star: {kind: create}
load: [{for: 24h, rate: 50}]
keys: {song: /songId, fan: /fanId}
growth: {horizon: 1y}
