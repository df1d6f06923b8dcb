# Nearly every call reads the same ten players' profiles.
container: {throughput: 60000, partitions: 30}
items:
  indexed: 5
  existing: 10M
  fields:
    boardId: {distinct: 1000, hot: {global: 90%}}
    playerId: {distinct: 1M}
    score: {range: [0, 1000000]}
  types:
    entry: {share: 90%}
    profile: {share: 10%, id: "{playerId}", has: [playerId], size: 32KB}
operations:
  top: {kind: query, type: entry, share: 100%, where: [boardId], order_by: score desc, limit: 10, then: [{do: p, times: results}]}
  p: {kind: read, type: profile, knows: [id]}
load: [{for: 1h, rate: 1500}]
designs:
  d:
    containers:
      e: {key: /boardId, types: [entry], throughput: 8000, partitions: 1}
      p: {key: /playerId, types: [profile]}
