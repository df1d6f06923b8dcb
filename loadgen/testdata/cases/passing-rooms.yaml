# Twenty rooms are open at any time, and the messages of those that have closed stay.
items:
  indexed: 5
  existing: 100k
  fields:
    roomId: {distinct: 20}
  types:
    room: {share: 0.02%, id: "{roomId}"}
    message: {share: 99.98%, size: 2KB}
operations:
  open: {kind: create, type: room}
  close: {kind: delete, type: room, knows: [id]}
  say: {kind: read, type: room, share: 100%, knows: [id], then: [message]}
  message: {kind: create, type: message}
load: [{for: 24h, rate: 100, plus: {open: 0.001, close: 0.001}}]
keys: {room: /roomId}
growth: {horizon: 1y}
