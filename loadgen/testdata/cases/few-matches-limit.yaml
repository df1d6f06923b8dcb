container: {throughput: 40000, partitions: 4}
items: {existing: 4000, size: 100KB, fields: {user: {distinct: 1000}}}
operations: {first: {kind: query, where: [user], limit: 1}}
load: [{for: 5min, rate: 10}]
keys: {key: /id}
