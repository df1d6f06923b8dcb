# Lesson: a key can fail on space as well as on speed. /deviceId is never throttled, but the busiest gateway fills its
# 20 GB within weeks. The day alone sends every write to one partition. Device and day together do neither.
description: Telemetry from 50,000 devices, one of them a chatty gateway.

container:
  throughput: 24000           # four partitions of 6,000 RU/s

items:
  size: 1KB
  indexed: 6
  existing: 20000000
  age: 7d
  fields:
    deviceId: {distinct: 50000, zipf: 0.3, format: "device-{n}", hot: {plant-7-gateway: 3%}}
    temperature: {range: [-20.5, 85.5]}
    recordedAt: {time: true}

operations:
  report: {kind: create, share: 95%}
  last-hour: {kind: query, share: 5%, where: [deviceId], since: {recordedAt: 1h}, order_by: recordedAt desc, limit: 100}

load:
  - {name: three shifts, for: 24h, rate: 1500, curve: [20%, 20%, 100%, 80%, 80%, 60%, 40%, 20%]}

keys:
  device: /deviceId
  day: "{day(recordedAt)}"
  device_day: "{deviceId}_{day(recordedAt)}"

growth: {horizon: 2y, ttl: 30d, traffic: 2x}    # new items follow from the day's load
