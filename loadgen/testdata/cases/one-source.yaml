# All of the hub's readings have its town and its make.
items:
  existing: 1M
  fields:
    meterId: {distinct: 1M, hot: {hub: 10%}}
    town: {distinct: 200, from: meterId}
    make: {distinct: 50, from: meterId}
    gridId: {distinct: 1000, hot: {north: 20%}}
    lineId: {distinct: 2, within: gridId}
    crew: {distinct: 10000, from: lineId}
operations:
  add: {kind: create}
load: [{for: 24h, rate: 100}]
keys: {both: "{town}_{make}", within: "{gridId}_{crew}"}
growth: {horizon: 1y}
