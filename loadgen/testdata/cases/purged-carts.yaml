# Carts of 20 lines are made and purged at one rate.
items:
  existing: 2100000
  fields:
    cartId: {distinct: 100000}
  types:
    cart: {share: 4.762%, id: "{cartId}"}
    line: {share: 95.238%}
operations:
  place: {kind: create, type: cart, share: 10%, then: [{do: line, times: 20}]}
  line: {kind: create, type: line}
  view: {kind: query, type: line, share: 80%, where: [cartId]}
  purge: {kind: query, type: line, share: 10%, where: [cartId], then: [{do: rmline, times: results}, rmcart]}
  rmline: {kind: delete, type: line, knows: [id, cartId]}
  rmcart: {kind: delete, type: cart, knows: [id]}
load: [{for: 24h, rate: 100}]
keys: {o: /cartId}
growth: {horizon: 1y}
