# Each new post gets 500 comments, as those that exist have.
items:
  existing: 5010000
  fields:
    postId: {distinct: 10000}
    at: {time: true}
  types:
    post: {share: 0.2%, id: "{postId}"}
    comment: {share: 99.8%}
operations:
  post: {kind: create, type: post, share: 0.1%}
  open: {kind: batch, share: 50%, steps: [comment, touch], same: [postId]}
  touch: {kind: patch, type: post, knows: [id], pick: {recent: 1h}}
  comment: {kind: create, type: comment}
  view: {kind: query, type: comment, where: [postId], share: 49.9%}
load: [{for: 24h, rate: 100}]
keys: {k: /postId}
growth: {horizon: 1y, ttl: 7d}
