# Two patches take each order through its open states.
items:
  existing: 100000
  fields:
    t: {distinct: 1000}
    status: {values: {new: 5%, packing: 5%, done: 90%}}
operations:
  w: {kind: create, share: 10%, fields: {status: {values: [new]}}}
  c: {kind: patch, knows: [id, t], share: 20%, changes: [status], fields: {status: {values: [new, packing]}}}
  q: {share: 70%, sql: "SELECT * FROM c WHERE c.t=@t AND c.status IN ('new','packing')"}
load: [{for: 24h, rate: 100}]
keys: {t: /t}
growth: {horizon: 1y}
