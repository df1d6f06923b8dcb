# A job deletes what is over 30 days old.
items:
  existing: 10000000
  age: 30d
  fields:
    tenantId: {distinct: 1000}
    at: {time: true}
operations:
  w: {kind: create, share: 90%}
  old: {share: 10%, sql: "SELECT * FROM c WHERE c.tenantId=@t AND c.at < DateTimeAdd('day', -30, GetCurrentDateTime())", then: [{do: rm, times: results}]}
  rm: {kind: delete, knows: [id, tenantId]}
load: [{for: 24h, rate: 4.3}]
keys: {t: /tenantId}
growth: {horizon: 1y}
