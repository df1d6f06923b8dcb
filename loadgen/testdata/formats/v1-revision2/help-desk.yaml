# Lesson: in a container of several document types, a generic /pk lets each type have the key that it needs. Tickets
# and their comments share one, so "add a comment and patch its ticket" is one batch, while users stay with their
# tenant. Under /ticketId a ticket is a point read too, since its natural id is the key, but tenants and users have no
# ticketId: they all share one logical partition, which sign-ins overload. Under /id the batch falls apart.
description: Tenants, users, tickets and comments in one container.

container:
  throughput: 24000           # four partitions of 6,000 RU/s

items:
  existing: 6000000
  age: 1y
  indexed: 10
  fields:
    tenantId: {distinct: 2000, zipf: 0.6, format: "tenant-{n}", hot: {contoso: 10%}}
    userId: {distinct: 100, within: tenantId, distinct_for: {contoso: 60000}, format: "user-{n}"}
    ticketId: {distinct: 500, within: tenantId, distinct_for: {contoso: 100000}, format: "ticket-{n}"}
    status: {values: {open: 10%, waiting: 5%, closed: 85%}}
    createdAt: {time: true}
  types:
    tenant: {share: 0.1%, size: 4KB, id: "{tenantId}", has: [tenantId]}
    user: {share: 4.9%, size: 2KB, id: "{userId}", has: [tenantId, userId]}
    ticket: {share: 20%, size: 2KB, id: "{ticketId}", has: [tenantId, ticketId, userId, status, createdAt]}
    comment: {share: 75%, size: 1KB, has: [tenantId, ticketId, userId, createdAt]}

operations:
  sign-in: {kind: replace, type: user, share: 35%}
  open-ticket: {kind: read, type: ticket, share: 30%, knows: [id, tenantId]}
  thread: {kind: query, type: comment, share: 17%, where: [tenantId, ticketId], order_by: createdAt, limit: 50}
  new-ticket: {kind: create, type: ticket, share: 4%}
  reply: {kind: batch, share: 14%, steps: [comment, touch-ticket], same: [ticketId]}
  comment: {kind: create, type: comment}
  touch-ticket: {kind: patch, type: ticket, knows: [id, tenantId], changes: [status]}

load:
  - {name: Monday, for: 24h, rate: 1400, curve: office}

keys:
  generic-pk:
    by: type
    cases:
      ticket: "{tenantId}_{ticketId}"
      comment: "{tenantId}_{ticketId}"
    else: "{tenantId}"
  ticket: /ticketId
  id: /id

growth: {per_day: 6000000, horizon: 3y, traffic: 2x}    # under a Monday's, since weekends are quiet
