# Both queries find one item.
items: {existing: 10M, fields: {tenant: {distinct: 100}}}
operations:
  alone: {share: 50%, sql: "SELECT * FROM c WHERE c.email = @e"}
  narrower: {share: 50%, sql: "SELECT * FROM c WHERE c.tenant = @t AND c.email = @e"}
load: [{for: 60s, rate: 20}]
keys: {tenant: /tenant, id: /id}
