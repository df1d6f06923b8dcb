# The id's widest field has a hot value.
items:
  existing: 1000000
  id: "{userId}_{postId}"
  fields:
    userId: {distinct: 5000000}
    postId: {distinct: 10000000, hot: {viral: 30%}}
operations:
  like: {kind: create}
load: [{for: 60s, rate: 4000}]
keys: {p: /postId, u: /userId}
