items:
  existing: 1000
  fields:
    tenant: {distinct: 20}
    user: {distinct: 200}
operations:
  add: {kind: create, share: 30%}
  mine: {kind: query, share: 70%, where: [user], limit: 5}
load:
  - {for: 3s, rate: 40}
designs:
  plain:
    containers:
      main: {key: /tenant}
  copied:
    containers:
      main: {key: /tenant}
      by-user: {key: /user, copy_of: main}
