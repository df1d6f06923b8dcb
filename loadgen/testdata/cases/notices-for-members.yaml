# Each post writes a notice for each member of its channel.
items:
  indexed: 5
  existing: 100k
  fields:
    channelId: {distinct: 10000, hot: {general: 1%}}
    userId: {distinct: 50k}
  types:
    member: {share: 99%, size: 200B}
    notice: {share: 1%, size: 1KB, ttl: 90d}
operations:
  post: {kind: query, type: member, where: [channelId], then: [{do: notify, times: results, async: true}]}
  notify: {kind: create, type: notice}
load: [{for: 24h, rate: 1}]
keys: {channel: /channelId}
growth: {horizon: 1y}
