# Lesson: Cosmos DB keeps ids unique only within one key value, and an event store leans on that: a second writer of
# the same version must get a conflict. /streamId keeps the guarantee. Adding the month is never throttled either, but
# at the turn of a month one version could be written twice. Under /id, every stream's version 1 would collide.
description: An event store whose ids are versions, unique only within a stream.

container:
  throughput: 12000           # two partitions of 6,000 RU/s

items:
  size: 1KB
  indexed: 5
  existing: 8000000
  age: 180d
  id: "{version}"
  id_within: [streamId]
  fields:
    streamId: {distinct: 400000, zipf: 0.6, format: "account-{n}"}
    version: {sequence: true, within: streamId}
    createdAt: {time: true}

operations:
  append: {kind: create, share: 70%}
  catch-up: {kind: query, share: 30%, where: [streamId], since: {createdAt: 30d}, order_by: version, limit: 100}

load:
  - {for: 2s, rate: 400, warmup: true}
  - {name: steady, for: 20s, rate: 1000}

keys:
  stream: /streamId
  stream_month: "{streamId}_{month(createdAt)}"
  id: /id

growth: {per_day: 100000, horizon: 3y}
