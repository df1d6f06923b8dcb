# Orders start open, and a copy holds those that are done.
items:
  existing: 1M
  fields:
    status: {values: {open: 10%, done: 90%}}
    customerId: {distinct: 10000}
operations:
  place: {kind: create, share: 50%, fields: {status: {values: [open]}}}
  finish: {kind: patch, share: 50%, knows: [id, customerId], changes: [status], fields: {status: {values: [open]}}}
load: [{for: 1h, rate: 200}]
designs:
  archive:
    containers:
      orders: {key: /customerId}
      done: {key: /id, copy_of: orders, only: {status: [done]}}
