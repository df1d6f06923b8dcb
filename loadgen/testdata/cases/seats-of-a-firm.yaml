# The large firm has most of the data, but no more seats than another.
items:
  existing: 1M
  fields:
    firmId: {distinct: 2000, hot: {large: 30%}}
    seatId: {distinct: 100, within: firmId}
  types:
    seat: {share: 10%, id: "{seatId}"}
    note: {share: 90%}
operations:
  seats: {type: seat, sql: "SELECT * FROM c WHERE c.firmId = 'large'"}
load: [{for: 1h, rate: 100}]
keys: {firm: /firmId}
