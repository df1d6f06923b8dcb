# The window holds what the load has just written.
items:
  size: 1KB
  indexed: 5
  existing: 1M
  fields:
    roomId: {distinct: 100, hot: {lobby: 20%}}
    at: {time: true}
operations:
  send: {kind: create, share: 80%}
  catch-up: {kind: query, share: 20%, where: [roomId], since: {at: 5m}}
load: [{for: 1h, rate: 1000}]
keys: {room: /roomId}
