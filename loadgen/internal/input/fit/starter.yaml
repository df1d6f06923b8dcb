# A first scenario, which runs as it is. Put in your own fields, operations and keys.
description: Tenants write and read documents, and one of them is much larger than the rest.

container:
  mode: auto                  # each key gets its cheapest: manual, autoscale or serverless
  throughput: auto            # and the RU/s that it needs; to test a container you have, put in its own of both

items:
  size: 1KB
  indexed: 15                 # indexed values in an item, which raise the charge of a write
  existing: 1M                # stored before the run
  fields:                     # id is always there
    tenantId: {distinct: 1000, zipf: 0.8, hot: {big-tenant: 50%}}
    userId: {distinct: 2000, within: tenantId}
    createdAt: {time: true}

operations:                   # knows and where list what the caller has, which decides where a request goes
  write: {kind: create, share: 60%}
  open: {kind: read, share: 30%, knows: [id, tenantId, userId]}
  list: {kind: query, share: 10%, where: [tenantId, userId], order_by: createdAt desc, limit: 20}

load:                         # operations a second in the busiest hour, and the day's shape: office, evening or a list
  - {name: day, for: 24h, rate: 1000, curve: office}

growth:                       # new items follow from the day's load
  traffic: 3x                 # today's traffic, at the horizon
  horizon: 3y
  ttl: 90d                    # leave it out if items never expire

keys:
  tenant: /tenantId
  user: /userId
  tenant-day: "{tenantId}_{day(createdAt)}"
  id: /id

# chosen: user                # the key that decides the exit status, for CI
