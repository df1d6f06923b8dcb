# Items are created, done and swept at one rate.
items:
  existing: 100000
  fields:
    tenantId: {distinct: 100}
    status: {values: {open: 99%, done: 1%}}
operations:
  w: {kind: create, share: 47.5%, fields: {status: {values: [open]}}}
  fin: {kind: patch, share: 47.5%, knows: [id, tenantId], changes: [status], fields: {status: {values: [open]}}}
  old: {share: 5%, sql: "SELECT * FROM c WHERE c.tenantId=@t AND c.status='done'", then: [{do: rm, times: results}]}
  rm: {kind: delete, knows: [id, tenantId]}
load: [{for: 24h, rate: 200}]
keys: {t: /tenantId}
growth: {horizon: 1y}
