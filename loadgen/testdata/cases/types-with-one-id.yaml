# An account and its wallet are both named after their owner.
items:
  fields:
    ownerId: {distinct: 5000}
  types:
    account: {share: 50%, id: "{ownerId}"}
    wallet: {share: 50%, id: "{ownerId}"}
operations:
  save: {kind: upsert}
load: [{for: 1h, rate: 10}]
keys:
  owner: /ownerId
  typed: "{type}_{ownerId}"
  cases: {by: type, cases: {wallet: "w-{ownerId}"}, else: "{ownerId}"}
