# A note is kept under the month of its ticket, which is any stored one.
items:
  size: 1KB
  indexed: 5
  existing: 5.2M
  fields:
    ticketId: {unique: true}
    tenantId: {distinct: 20}
    openedAt: {time: true}
  types:
    ticket: {share: 50%}
    note: {share: 50%}
operations:
  open: {kind: create, type: ticket, share: 1%}
  reply: {kind: batch, share: 99%, steps: [touch, note], same: [ticketId, tenantId, openedAt]}
  touch: {kind: patch, type: ticket, knows: [id, tenantId, openedAt]}
  note: {kind: create, type: note}
load: [{for: 24h, rate: 100}]
keys: {tenant-month: "{tenantId}_{month(openedAt)}"}
growth: {horizon: 3y}
