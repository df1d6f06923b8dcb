# Lesson: one tenant at 40% overloads its partition, and neither usual cure helps. Adding the date moves the tenant to
# another partition each day, but all of today's traffic still meets on one. A hierarchy lifts the 20 GB cap, but a
# tenant stays on one partition until it holds 50 GB. Only a key that hashes the user too spreads the load.
description: One tenant of a SaaS product sends 40% of the traffic.

container:
  throughput: 30000           # five partitions of 6,000 RU/s

items:
  size: 1KB
  indexed: 15
  existing: 5000000
  fields:
    tenantId: {distinct: 5000, zipf: 0.5, format: "tenant-{n}", hot: {contoso: 40%}}
    userId: {distinct: 1000, within: tenantId, format: "user-{n}"}
    createdAt: {time: true}

operations:
  record: {kind: create, share: 70%}
  open: {kind: read, share: 20%, knows: [id, tenantId, userId, createdAt], pick: recent}
  my-week: {kind: query, share: 9%, where: [tenantId, userId], since: {createdAt: 7d}, limit: 20}
  tenant-feed: {kind: query, share: 1%, where: [tenantId], since: {createdAt: 1d}, order_by: createdAt desc, limit: 50}

load:
  - {for: 2s, rate: 500, warmup: true}
  - {name: office hours, for: 20s, rate: 1800}

keys:
  tenant: /tenantId
  tenant_date: "{tenantId}_{day(createdAt)}"
  hierarchical: [/tenantId, /userId]
  tenant_user: "{tenantId}_{userId}"
