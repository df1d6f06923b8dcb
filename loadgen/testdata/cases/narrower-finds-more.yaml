items: {existing: 10000, fields: {tenant: {distinct: 10, hot: {big: 40%}}, status: {values: {open: 20%, done: 80%}}, at: {time: true}}}
operations:
  wide: {share: 50%, sql: "SELECT * FROM c WHERE (c.tenant = 'big' OR c.status = 'open') AND c.price > 10 ORDER BY c.at DESC"}
  narrow: {share: 50%, sql: "SELECT * FROM c WHERE c.phone = @phone AND (c.tenant = 'big' OR c.status = 'open') AND c.price > 10 ORDER BY c.at DESC"}
load: [{for: 1min, rate: 10}]
keys: {key: /id}
