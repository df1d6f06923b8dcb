# From the second day half of the stored jobs are those of "big", and so are half of the audit items.
items:
  existing: 1M
  fields: {t: {distinct: 100}}
  types:
    job: {share: 90%, ttl: 1d}
    audit: {share: 10%}
operations:
  submit: {kind: create, type: job, share: 45%, fields: {t: {hot: {big: 50%}}}}
  update: {kind: patch, type: job, share: 45%, knows: [id, t], then: [log]}
  list: {kind: query, type: job, share: 10%, where: [t], limit: 10}
  log: {kind: create, type: audit}
load: [{for: 24h, rate: 22.22}]
keys: {t: /t, nested: [/t, /id], id: /id}
growth: {horizon: 1y}
