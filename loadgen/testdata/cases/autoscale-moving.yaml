# Each minute's value takes all 3,000 RU/s, and an hour's 60 values visit all ten partitions.
container: {mode: autoscale, partitions: 10}
items: {fields: {at: {time: true}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 24h, rate: 300}]
keys: {minute: "{minute(at)}"}
