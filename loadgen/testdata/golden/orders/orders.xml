<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orders" tests="32" failures="0" errors="0" skipped="7">
  <testsuite name="orders" tests="32" failures="0" errors="0" skipped="7">
    <testcase classname="orders" name="the run is valid and complete"></testcase>
    <testcase classname="orders" name="some key passes"></testcase>
    <testcase classname="orders.customer" name="key never changes"></testcase>
    <testcase classname="orders.customer" name="ids stay apart"></testcase>
    <testcase classname="orders.customer" name="ids stay unique"></testcase>
    <testcase classname="orders.customer" name="batches stay atomic"></testcase>
    <testcase classname="orders.customer" name="429 rate"></testcase>
    <testcase classname="orders.customer" name="partition budget"></testcase>
    <testcase classname="orders.customer" name="failed operations"></testcase>
    <testcase classname="orders.customer" name="20 GB a logical partition"></testcase>
    <testcase classname="orders.customer" name="throughput at the horizon"></testcase>
    <testcase classname="orders.customer" name="p99 latency"></testcase>
    <testcase classname="orders.order" name="key never changes"></testcase>
    <testcase classname="orders.order" name="ids stay apart"></testcase>
    <testcase classname="orders.order" name="ids stay unique"></testcase>
    <testcase classname="orders.order" name="batches stay atomic"></testcase>
    <testcase classname="orders.order" name="429 rate"></testcase>
    <testcase classname="orders.order" name="partition budget"></testcase>
    <testcase classname="orders.order" name="failed operations"></testcase>
    <testcase classname="orders.order" name="20 GB a logical partition"></testcase>
    <testcase classname="orders.order" name="throughput at the horizon"></testcase>
    <testcase classname="orders.order" name="p99 latency"></testcase>
    <testcase classname="orders.status" name="key never changes">
      <skipped message="Breached, outside the gate. Operation “ship” changes status, and an item&#39;s partition key cannot change.">Operation “ship” changes status, and an item&#39;s partition key cannot change.&#xA;Operation “settle” changes status, and an item&#39;s partition key cannot change.</skipped>
    </testcase>
    <testcase classname="orders.status" name="ids stay apart"></testcase>
    <testcase classname="orders.status" name="ids stay unique"></testcase>
    <testcase classname="orders.status" name="batches stay atomic"></testcase>
    <testcase classname="orders.status" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 2 has 81.5% of its requests throttled during “nightly job” (limit 5%).">Partition 2 has 81.5% of its requests throttled during “nightly job” (limit 5%).&#xA;Partition 2 has 44.1% of its requests throttled during “daytime” (limit 5%).</skipped>
    </testcase>
    <testcase classname="orders.status" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 2 is asked for 8,136 RU/s during “nightly job”, over its budget of 6,000 RU/s.">Partition 2 is asked for 8,136 RU/s during “nightly job”, over its budget of 6,000 RU/s.&#xA;Partition 2 is asked for 7,974 RU/s during “daytime”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="orders.status" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “ship” fails 10.8% of the time during “nightly job” (limit 0.1%).">Operation “ship” fails 10.8% of the time during “nightly job” (limit 0.1%).&#xA;Operation “my-orders” fails 7.86% of the time during “nightly job” (limit 0.1%).&#xA;Operation “view” fails 7.49% of the time during “nightly job” (limit 0.1%).&#xA;Operation “checkout” fails 6.72% of the time during “nightly job” (limit 0.1%).&#xA;Operation “ship” fails 1.32% of the time during “daytime” (limit 0.1%).&#xA;Operation “my-orders” fails 1.11% of the time during “daytime” (limit 0.1%).&#xA;Operation “checkout” fails 0.58% of the time during “daytime” (limit 0.1%).&#xA;Operation “view” fails 0.58% of the time during “daytime” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="orders.status" name="20 GB a logical partition">
      <skipped message="Breached, outside the gate. “placed” fills its 20 GB logical partition in 198 days, within the horizon of 3 years.">“placed” fills its 20 GB logical partition in 198 days, within the horizon of 3 years.</skipped>
    </testcase>
    <testcase classname="orders.status" name="throughput at the horizon">
      <skipped message="Breached, outside the gate. In 2 days no throughput is enough for “placed”.">In 2 days no throughput is enough for “placed”.</skipped>
    </testcase>
    <testcase classname="orders.status" name="p99 latency">
      <skipped message="Breached, outside the gate. Operation “checkout” has a p99 of 8,708 ms during “nightly job” (limit 250 ms).">Operation “checkout” has a p99 of 8,708 ms during “nightly job” (limit 250 ms).&#xA;Operation “checkout” has a p99 of 5,743 ms during “daytime” (limit 250 ms).</skipped>
    </testcase>
    <system-out>customer is the best key: a new container costs $31,526 over 3 years, against $35,205 under order.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: A new container for customer needs 12,500 RU/s on 2 partitions, manual: $731 a month if this ran all month. Create at 12,000 RU/s, then raise to 12,500; the partitions stay. Manual is cheapest, at $731: $409 (35.9%) less than autoscale.&#xA;Now: Under customer, this container costs $1,052 a month as it is set, and $731 at the 12,500 RU/s that it needs.&#xA;How sure: With enough RU/s, customer takes 301× today&#39;s load; here it passes in 20 of 20 placements of its values.</system-out>
  </testsuite>
</testsuites>
