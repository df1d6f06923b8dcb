# Lesson: one key value lives on one partition. When a board goes viral, /leaderboardId is throttled while most of the
# container idles, and no throughput can help. Keying by player spreads the writes but sends every top-100 query to
# every partition. Ten buckets to a board cap that at ten. Today the two cost the same, and data adds partitions. Over
# three years the buckets are cheaper under autoscale, and /playerId under manual: try --set container.mode=manual.
description: One viral board takes most of the writes.

container:
  throughput: 60000
  mode: autoscale             # six partitions of 10,000 RU/s

items:
  size: 600B
  indexed: 12
  existing: 2000000
  fields:
    leaderboardId: {distinct: 5000, zipf: 0.6, format: "board-{n}", hot: {global-spring-event: 1%}}
    playerId: {distinct: 2000000, zipf: 0.4, format: "player-{n}"}
    score: {range: [0, 100000]}

operations:
  submit: {kind: create, share: 70%}
  my-entry: {kind: read, share: 22%, knows: [id, playerId, leaderboardId], pick: recent}
  top-100: {kind: query, share: 8%, where: [leaderboardId], order_by: score desc, limit: 100}

load:
  - {for: 2s, rate: 500, warmup: true}
  - {name: evening, for: 8s, rate: 500, to: 2000}
  - {name: viral, for: 14s, rate: 2000, spike: true, fields: {leaderboardId: {hot: {global-spring-event: 85%}}}}

keys:
  by-board: /leaderboardId
  by-player: /playerId
  # The bucket comes from the player, so reading one's own entry stays a point read.
  ten-buckets: "{leaderboardId}-{hash(playerId, 10)}"

growth: {per_day: 5000000, horizon: 3y}
