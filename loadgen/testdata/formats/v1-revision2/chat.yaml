# Lesson: bucket only what needs it. An ordinary chat lasts 30 minutes, so it never nears 20 GB. The broadcast channel
# never ends: under /channelId it overloads its partition and fills it. Buckets for every channel cure that, but make
# each ordinary history query visit several partitions. Buckets for the broadcast channel alone cost less.
description: Chats of 30 minutes, and one broadcast channel that everyone writes to.

container:
  throughput: 30000           # five partitions of 6,000 RU/s

items:
  size: 500B
  indexed: 6
  existing: 10000000
  age: 5d
  fields:
    channelId: {distinct: 20000, lifetime: 30m, format: "chat-{n}", hot: {broadcast: 45%}}
    senderId: {distinct: 3000000, format: "user-{n}"}
    sentAt: {time: true}

operations:
  send: {kind: create, share: 85%}
  history:
    kind: query
    share: 15%
    where: [channelId]
    order_by: sentAt desc
    limit: 30
    pick: {recent: 10m}
    fields: {channelId: {hot: {broadcast: 5%}}}    # the broadcast is pushed to clients, and seldom paged through

load:
  - {for: 2s, rate: 500, warmup: true}
  - {name: live event, for: 20s, rate: 1800}

keys:
  channel: /channelId
  all-buckets: "{channelId}-{hash(senderId, 24)}"
  broadcast-buckets:
    by: channelId
    cases: {broadcast: "{channelId}-{hash(senderId, 24)}"}
    else: "{channelId}"

growth: {per_day: 2000000, horizon: 2y, ttl: 180d}
