# Lesson: a container that was right for years meets one large customer. Throughput is shared evenly, so buying enough
# for that customer's partition buys the same for the nine that are idle. "loadgen advise large-tenant" prices every
# fix; the designs below are three of them. Moving that one tenant is cheaper than moving them all.
description: One tenant has outgrown its partition, in a container that exists.

container:
  throughput: 30000
  partitions: 10

items:
  size: 1KB
  indexed: 25
  existing: 100000000
  fields:
    tenantId: {distinct: 4000, zipf: 0.4, format: "tenant-{n}", hot: {fabrikam: 15%}}
    projectId: {distinct: 40, within: tenantId, format: "project-{n}"}
    status: {values: [open, held, done]}

operations:
  add-task: {kind: create, share: 20%, fields: {tenantId: {hot: {fabrikam: 50%}}}}
  open-task: {kind: read, share: 55%, knows: [id, tenantId, projectId], fields: {tenantId: {hot: {fabrikam: 50%}}}}
  board: {kind: query, share: 15%, where: [tenantId, projectId], limit: 20, fields: {tenantId: {hot: {fabrikam: 50%}}}}
  overview: {kind: query, share: 10%, where: [tenantId, status], limit: 20}

load:
  - {for: 2s, rate: 500, warmup: true}
  - {name: office hours, for: 20s, rate: 3000}

keys:
  tenant: /tenantId

designs:
  more-throughput:
    containers:
      main: {key: /tenantId, throughput: 76000, partitions: 10}
  redistributed:
    containers:
      main: {key: /tenantId, throughput: [1000, 1000, 1000, 1000, 1100, 1000, 1000, 7700, 1000, 1000]}
  own-container:
    containers:
      fabrikam: {key: /projectId, only: {tenantId: [fabrikam]}, throughput: 7000, partitions: 1}
      others: {key: /tenantId, throughput: 9500, partitions: 10}
