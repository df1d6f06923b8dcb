# The copy writes 100 KB as its source does, for 48.19 + 6 RU.
items: {fields: {user: {distinct: 100000}}}
operations:
  upload: {kind: create, size: 100KB, share: 50%}
  find: {kind: query, where: [user], limit: 1, share: 50%}
load: [{for: 60s, rate: 100}]
designs:
  copied: {containers: {main: {key: /id}, by-user: {key: /user, copy_of: main}}}
