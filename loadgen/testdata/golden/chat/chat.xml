<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="chat" tests="29" failures="0" errors="0" skipped="3">
  <testsuite name="chat" tests="29" failures="0" errors="0" skipped="3">
    <testcase classname="chat" name="the run is valid and complete"></testcase>
    <testcase classname="chat" name="some key passes"></testcase>
    <testcase classname="chat.channel" name="key never changes"></testcase>
    <testcase classname="chat.channel" name="ids stay apart"></testcase>
    <testcase classname="chat.channel" name="ids stay unique"></testcase>
    <testcase classname="chat.channel" name="batches stay atomic"></testcase>
    <testcase classname="chat.channel" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 4 has 13.8% of its requests throttled during “live event” (limit 5%).">Partition 4 has 13.8% of its requests throttled during “live event” (limit 5%).</skipped>
    </testcase>
    <testcase classname="chat.channel" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 4 is asked for 6,510 RU/s during “live event”, over its budget of 6,000 RU/s.">Partition 4 is asked for 6,510 RU/s during “live event”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="chat.channel" name="failed operations"></testcase>
    <testcase classname="chat.channel" name="20 GB a logical partition">
      <skipped message="Breached, outside the gate. “broadcast” fills its 20 GB logical partition in 42.7 days, within the horizon of 2 years.">“broadcast” fills its 20 GB logical partition in 42.7 days, within the horizon of 2 years.</skipped>
    </testcase>
    <testcase classname="chat.channel" name="throughput at the horizon"></testcase>
    <testcase classname="chat.all-buckets" name="key never changes"></testcase>
    <testcase classname="chat.all-buckets" name="ids stay apart"></testcase>
    <testcase classname="chat.all-buckets" name="ids stay unique"></testcase>
    <testcase classname="chat.all-buckets" name="batches stay atomic"></testcase>
    <testcase classname="chat.all-buckets" name="429 rate"></testcase>
    <testcase classname="chat.all-buckets" name="partition budget"></testcase>
    <testcase classname="chat.all-buckets" name="failed operations"></testcase>
    <testcase classname="chat.all-buckets" name="20 GB a logical partition"></testcase>
    <testcase classname="chat.all-buckets" name="throughput at the horizon"></testcase>
    <testcase classname="chat.broadcast-buckets" name="key never changes"></testcase>
    <testcase classname="chat.broadcast-buckets" name="ids stay apart"></testcase>
    <testcase classname="chat.broadcast-buckets" name="ids stay unique"></testcase>
    <testcase classname="chat.broadcast-buckets" name="batches stay atomic"></testcase>
    <testcase classname="chat.broadcast-buckets" name="429 rate"></testcase>
    <testcase classname="chat.broadcast-buckets" name="partition budget"></testcase>
    <testcase classname="chat.broadcast-buckets" name="failed operations"></testcase>
    <testcase classname="chat.broadcast-buckets" name="20 GB a logical partition"></testcase>
    <testcase classname="chat.broadcast-buckets" name="throughput at the horizon"></testcase>
    <system-out>broadcast-buckets is the best key: a new container costs $19,246 over 2 years, against $21,664 under all-buckets.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: A new container for broadcast-buckets needs 12,500 RU/s on 2 partitions, manual: $731 a month if this ran all month. Create at 12,000 RU/s, then raise to 12,500; the partitions stay. Manual is cheapest, at $731: $396 (35.1%) less than autoscale.&#xA;Now: Under broadcast-buckets, this container costs $1,753 a month as it is set, and $889 at the 15,200 RU/s that it needs.&#xA;How sure: With enough RU/s, broadcast-buckets takes 38.6× today&#39;s load; here it passes in 20 of 20 placements of its values.</system-out>
  </testsuite>
</testsuites>
