version: 1
name: games                  # default: the file's name
description: One viral board takes most of the writes.
seed: 1
start: 2026-03-30T12:00:00Z  # the scenario's clock, for time fields; this is the default

container: {throughput: 30000, mode: autoscale}

items:
  size: 1KB
  indexed: 12
  existing: 2000000
  fields:
    boardId:   {distinct: 500, zipf: 1.1, hot: {spring-event: 30%}}
    gameId:    {distinct: 40, from: boardId}
    playerId:  {distinct: 2000000, zipf: 0.6, format: "player-{n}"}
    matchId:   {unique: true}
    score:     {range: [0, 100000]}
    createdAt: {time: true}

operations:
  submit:   {kind: create, share: 70%}
  my-entry: {kind: read, share: 15%, knows: [id, playerId, boardId], pick: recent}
  top-100:  {kind: query, share: 9%, where: [boardId], order_by: score desc, limit: 100}
  history:  {kind: query, share: 5%, where: [playerId], since: {createdAt: 7d}, limit: 20}
  finish:   {kind: batch, share: 1%, count: 4, same: [matchId, boardId]}

load:
  - {for: 5s, rate: 500, warmup: true}
  - {for: 10s, rate: 500, to: 1500}
  - {name: viral, for: 20s, rate: 1500, fields: {boardId: {hot: {spring-event: 95%}}}}

keys:
  by-board: /boardId
  bucketed: "{boardId}-{hash(matchId, 32)}"
  nested:   [/boardId, /playerId]
chosen: bucketed             # optional: the key that CI guards

client: {retries: 9, max_wait: 30s}
limits: {throttled: 5%, failed: 0.1%, p99: 250ms}
growth: {per_day: 5000000, horizon: 3y, ttl: 90d}
