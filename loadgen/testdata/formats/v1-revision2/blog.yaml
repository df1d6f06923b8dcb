# Lesson: no key serves both a post's page and its author's. Counting and naming at read time costs a query for each
# post listed; keeping those in the post costs a little on each write; and a copy under a second key ends the fan-outs.
description: A blog that is mostly read, in three designs.

items:
  existing: 200000000
  indexed: 6
  fields:
    userId: {distinct: 100000, format: "user-{n}"}
    postId: {distinct: 2700000, format: "post-{n}"}
    createdAt: {time: true}
  types:
    user: {share: 0.05%, size: 300B, id: "{userId}", has: [userId]}
    post: {share: 1.35%, size: 2KB, id: "{postId}"}
    comment: {share: 17.6%, size: 500B}
    like: {share: 81%, size: 300B}

operations:
  profile: {kind: read, type: user, share: 12%, knows: [id]}
  post: {kind: read, type: post, share: 40%, knows: [id], then: [author, count-comments, count-likes]}
  by-author: {kind: query, type: post, share: 8%, where: [userId],
              then: [author, {do: count-comments, times: results}, {do: count-likes, times: results}]}
  comments: {kind: query, type: comment, share: 20%, where: [postId], then: [{do: author, times: results}]}
  likes: {kind: query, type: like, share: 5%, where: [postId], then: [{do: author, times: results}]}
  front-page: {kind: query, type: post, share: 12%, order_by: createdAt desc, limit: 100,
               then: [{do: author, times: results}, {do: count-comments, times: results}, {do: count-likes, times: results}]}
  sign-up: {kind: upsert, type: user, share: 0.1%}
  publish: {kind: upsert, type: post, share: 0.1%}
  comment: {kind: create, type: comment, share: 0.8%}
  like: {kind: create, type: like, share: 2%}
  # Steps of the others
  author: {kind: read, type: user, knows: [id]}
  count-comments: {kind: query, type: comment, where: [postId], aggregate: true}
  count-likes: {kind: query, type: like, where: [postId], aggregate: true}
  add-one: {kind: patch, type: post, knows: [id]}

load:
  - {for: 2s, rate: 500, warmup: true}
  - {name: evening, for: 20s, rate: 2500}

designs:
  normalised:
    containers: &two
      users: {key: /userId, types: [user]}
      posts: {key: /postId, types: [post, comment, like]}
  denormalised:
    containers: *two
    operations: &counts-in-the-post
      post: {then: []}
      by-author: {then: []}
      comments: {then: []}
      likes: {then: []}
      front-page: {then: []}
      comment: {then: [add-one]}
      like: {then: [add-one]}
  with-copies:
    containers:
      <<: *two
      by-author: {key: /userId, copy_of: posts, types: [post], size: 600B}
      feed: {key: /type, copy_of: posts, types: [post], size: 600B}
    operations: *counts-in-the-post
