<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="flash-sale" tests="23" failures="0" errors="0" skipped="4">
  <testsuite name="flash-sale" tests="23" failures="0" errors="0" skipped="4">
    <testcase classname="flash-sale" name="the run is valid and complete"></testcase>
    <testcase classname="flash-sale" name="some key passes"></testcase>
    <testcase classname="flash-sale.product" name="key never changes"></testcase>
    <testcase classname="flash-sale.product" name="ids stay apart"></testcase>
    <testcase classname="flash-sale.product" name="ids stay unique"></testcase>
    <testcase classname="flash-sale.product" name="batches stay atomic"></testcase>
    <testcase classname="flash-sale.product" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 2 has 12.3% of its requests throttled during “console drop” (limit 5%).">Partition 2 has 12.3% of its requests throttled during “console drop” (limit 5%).&#xA;Partition 4 has 11.4% of its requests throttled during “sneaker drop” (limit 5%).</skipped>
    </testcase>
    <testcase classname="flash-sale.product" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 2 is asked for 7,198 RU/s during “console drop”, over its budget of 6,000 RU/s.">Partition 2 is asked for 7,198 RU/s during “console drop”, over its budget of 6,000 RU/s.&#xA;Partition 4 is asked for 7,187 RU/s during “sneaker drop”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="flash-sale.product" name="failed operations"></testcase>
    <testcase classname="flash-sale.console-buckets" name="key never changes"></testcase>
    <testcase classname="flash-sale.console-buckets" name="ids stay apart"></testcase>
    <testcase classname="flash-sale.console-buckets" name="ids stay unique"></testcase>
    <testcase classname="flash-sale.console-buckets" name="batches stay atomic"></testcase>
    <testcase classname="flash-sale.console-buckets" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 4 has 11.4% of its requests throttled during “sneaker drop” (limit 5%).">Partition 4 has 11.4% of its requests throttled during “sneaker drop” (limit 5%).</skipped>
    </testcase>
    <testcase classname="flash-sale.console-buckets" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 4 is asked for 7,187 RU/s during “sneaker drop”, over its budget of 6,000 RU/s.">Partition 4 is asked for 7,187 RU/s during “sneaker drop”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="flash-sale.console-buckets" name="failed operations"></testcase>
    <testcase classname="flash-sale.all-buckets" name="key never changes"></testcase>
    <testcase classname="flash-sale.all-buckets" name="ids stay apart"></testcase>
    <testcase classname="flash-sale.all-buckets" name="ids stay unique"></testcase>
    <testcase classname="flash-sale.all-buckets" name="batches stay atomic"></testcase>
    <testcase classname="flash-sale.all-buckets" name="429 rate"></testcase>
    <testcase classname="flash-sale.all-buckets" name="partition budget"></testcase>
    <testcase classname="flash-sale.all-buckets" name="failed operations"></testcase>
    <system-out>all-buckets is the best key: it keeps every limit, and a new container costs $766 a month; no other key passes.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: A new container for all-buckets needs 13,100 RU/s on 2 partitions, manual: $766 a month if this ran all month. Create at 12,000 RU/s, then raise to 13,100; the partitions stay. Manual is cheapest, at $766: $347 (31.2%) less than autoscale.&#xA;Now: Under all-buckets, this container costs $1,752 a month as it is set, and $1,005 at the 17,200 RU/s that it needs.&#xA;How sure: With enough RU/s, all-buckets takes 22.4× today&#39;s load; here it passes in 20 of 20 placements of its values.&#xA;Caution: If the load&#39;s own rate went on, 86,007,273 new items a day, under all-buckets, “game-console-11” would fill its 20 GB in 23.7 days. To have that judged, state growth.per_day.</system-out>
  </testsuite>
</testsuites>
