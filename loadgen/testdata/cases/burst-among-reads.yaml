# Every 200 s a rename patches all of one user's 2,500 items at once, on a partition that has 1,000 reads a second.
container: {throughput: 10000, partitions: 1}
items:
  existing: 1M
  fields: {u: {distinct: 100k, hot: {contoso: 0.25%}}}
operations:
  get: {kind: read, share: 99.9995%, knows: [id, u], fields: {u: {hot: {contoso: 0%}}}}
  rename:
    kind: query
    share: 0.0005%
    where: [u]
    fields: {u: {hot: {contoso: 100%}}}
    then: [{do: fix, times: results}]
  fix: {kind: patch, knows: [id, u]}
load: [{for: 4h, rate: 1000}]
keys: {u: /u}
