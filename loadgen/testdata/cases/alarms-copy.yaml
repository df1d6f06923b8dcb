# The copy holds just what the query asks for.
items:
  existing: 1000000
  size: 2KB
  fields:
    tenantId: {distinct: 1000}
    deviceId: {distinct: 10000}
    sev: {values: {info: 98%, alarm: 2%}}
    at: {time: true}
operations:
  w: {kind: create, share: 50%}
  alarms: {share: 50%, sql: "SELECT TOP 10 * FROM c WHERE c.tenantId=@t AND c.sev='alarm'"}
load: [{for: 24h, rate: 200}]
keys: {dev: /deviceId}
designs:
  only:
    containers:
      m: {key: /deviceId}
      c: {key: /tenantId, copy_of: m, only: {sev: [alarm]}}
  full:
    containers:
      m: {key: /deviceId}
      c: {key: /tenantId, copy_of: m}
growth: {horizon: 1y, ttl: 90d}
