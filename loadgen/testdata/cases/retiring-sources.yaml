# Four jobs run at a time, each for a quarter of an hour.
items:
  existing: 3456000
  age: 90d
  fields:
    jobId: {distinct: 4, lifetime: 15m}
    teamId: {distinct: 100, from: jobId}
operations:
  line: {kind: create, share: 50%}
  lines: {kind: query, share: 50%, where: [teamId], aggregate: true, ru_per_1000_matches: 1}
load: [{for: 24h, rate: 100}]
keys: {team: /teamId, bucket: "{hash(jobId, 100)}"}
growth: {horizon: 1y, ttl: 90d}
