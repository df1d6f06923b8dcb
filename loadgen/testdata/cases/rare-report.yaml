# One partition serves this, and more of them only add to what the rare report costs.
container: {throughput: 10000, partitions: 1}
items: {existing: 10M, fields: {u: {distinct: 1M}, st: {values: {a: 50%, b: 50%}}}}
operations: {w: {kind: create, share: 99.999%}, rep: {share: 0.001%, sql: "SELECT * FROM c WHERE c.st='a'"}}
load: [{for: 1h, rate: 100}]
keys: {u: /u}
