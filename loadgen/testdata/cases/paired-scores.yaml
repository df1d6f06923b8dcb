# A runner has one time for each course, however often she runs.
items:
  existing: 5M
  id: "{courseId}_{runnerId}"
  fields:
    courseId: {distinct: 80}
    runnerId: {distinct: 50M, hot: {ada: 20%}}
operations:
  finish: {kind: upsert, new: 50%, share: 50%}
  times: {sql: "SELECT * FROM c WHERE c.runnerId = 'ada'", share: 50%}
load: [{for: 24h, rate: 100}]
keys: {runner: /runnerId}
growth: {horizon: 1y}
