# One topic is hardly ever drained, and has one owner and one bucket.
items:
  existing: 1M
  fields:
    topicId: {distinct: 100, hot: {stuck: 20%}}
    ownerId: {distinct: 50, from: topicId}
operations:
  send: {kind: create, share: 50%}
  take: {kind: delete, share: 50%, knows: [id, topicId], fields: {topicId: {hot: {stuck: 2%}}}}
load: [{for: 24h, rate: 100}]
keys: {owner: /ownerId, bucket: "{hash(topicId, 16)}"}
growth: {horizon: 1y}
