# A time has a thousand values a second, which fill buckets as ids do.
container: {throughput: 40000, partitions: 10}
items: {fields: {t: {distinct: 100, hot: {big: 90%}}, at: {time: true}}}
operations: {w: {kind: create, ru: 10}}
load: [{for: 60s, rate: 1200}]
keys: {ht: "{t}-{hash(at,64)}", hid: "{t}-{hash(id,64)}", tat: "{t}_{at}"}
