# No index serves a filter that reads the clock, so it loads the month's value so far.
container: {throughput: 5000}
items:
  existing: 10M
  age: 100d
  fields: {t: {distinct: 100}, at: {time: true}}
operations:
  q: {sql: "SELECT * FROM c WHERE c.t=@t AND c.at >= DateTimeAdd('dd',-1,GetCurrentDateTime())"}
load: [{for: 60s, rate: 20}]
keys: {month: "{t}_{month(at)}", t: /t}
