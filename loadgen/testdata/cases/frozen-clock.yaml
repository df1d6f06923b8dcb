# On 14 days of each month the window lies in two, and a query then pays twice.
items:
  existing: 2000M
  age: 2y
  fields: {device: {distinct: 1M}, at: {time: true}}
operations:
  write: {kind: create, share: 5%}
  last: {kind: query, share: 95%, where: [device], since: {at: 14d}, limit: 10}
load: [{for: 31d, rate: 5000}]
keys: {month: "{device}_{month(at)}", device: /device}
