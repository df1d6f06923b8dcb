# Polls can delete 500 items a second, and 200 arrive.
items:
  existing: 100000
  fields:
    q: {distinct: 10}
operations:
  enq: {kind: create, share: 80%}
  poll: {kind: query, share: 20%, where: [q], limit: 10, then: [{do: rm, times: results}]}
  rm: {kind: delete, knows: [id, q]}
load: [{for: 24h, rate: 250}]
keys: {o: /q}
growth: {horizon: 1y}
