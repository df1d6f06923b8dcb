# Most messages bump the same few chats.
container: {throughput: 4000}
items:
  indexed: 5
  existing: 10M
  age: 3y
  fields:
    chatId: {distinct: 1M, zipf: 1.2}
    t: {distinct: 100, from: chatId}
    at: {time: true}
  types:
    chat: {share: 10%, id: "{chatId}"}
    msg: {share: 90%}
operations:
  send: {kind: create, type: msg, share: 90%, then: [bump]}
  bump: {kind: patch, type: chat, knows: [id], changes: [at]}
  inbox: {kind: query, type: chat, share: 10%, where: [t], since: {at: 10m}}
load: [{for: 24h, rate: 200}]
keys: {c: /chatId}
