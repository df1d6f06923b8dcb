# Two weekly imports overlap within the time to live.
items:
  existing: 100000
  size: 4KB
  fields:
    tenantId: {distinct: 100}
    at: {time: true}
operations:
  w: {kind: create, share: 100%}
  imp: {kind: batch, count: 50, same: [tenantId], fields: {tenantId: {hot: {etl: 100%}}}}
load: [{for: 6d, rate: 10}, {for: 2h, rate: 10, plus: {imp: 10}}, {for: 22h, rate: 10}]
keys: {d: "{tenantId}_{day(at)}", w: "{tenantId}_{month(at)}", t: /tenantId}
growth: {horizon: 1y, ttl: 10d}
