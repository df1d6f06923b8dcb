<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="event-store" tests="29" failures="0" errors="0" skipped="2">
  <testsuite name="event-store" tests="29" failures="0" errors="0" skipped="2">
    <testcase classname="event-store" name="the run is valid and complete"></testcase>
    <testcase classname="event-store" name="some key passes"></testcase>
    <testcase classname="event-store.stream" name="key never changes"></testcase>
    <testcase classname="event-store.stream" name="ids stay apart"></testcase>
    <testcase classname="event-store.stream" name="ids stay unique"></testcase>
    <testcase classname="event-store.stream" name="batches stay atomic"></testcase>
    <testcase classname="event-store.stream" name="429 rate"></testcase>
    <testcase classname="event-store.stream" name="partition budget"></testcase>
    <testcase classname="event-store.stream" name="failed operations"></testcase>
    <testcase classname="event-store.stream" name="20 GB a logical partition"></testcase>
    <testcase classname="event-store.stream" name="throughput at the horizon"></testcase>
    <testcase classname="event-store.stream_month" name="key never changes"></testcase>
    <testcase classname="event-store.stream_month" name="ids stay apart"></testcase>
    <testcase classname="event-store.stream_month" name="ids stay unique">
      <skipped message="Breached, outside the gate. The key adds createdAt, which the id does not determine, so one version could be written twice.">The key adds createdAt, which the id does not determine, so one version could be written twice.</skipped>
    </testcase>
    <testcase classname="event-store.stream_month" name="batches stay atomic"></testcase>
    <testcase classname="event-store.stream_month" name="429 rate"></testcase>
    <testcase classname="event-store.stream_month" name="partition budget"></testcase>
    <testcase classname="event-store.stream_month" name="failed operations"></testcase>
    <testcase classname="event-store.stream_month" name="20 GB a logical partition"></testcase>
    <testcase classname="event-store.stream_month" name="throughput at the horizon"></testcase>
    <testcase classname="event-store.id" name="key never changes"></testcase>
    <testcase classname="event-store.id" name="ids stay apart">
      <skipped message="Breached, outside the gate. Ids are unique only within streamId, which the key leaves out, so different items would collide.">Ids are unique only within streamId, which the key leaves out, so different items would collide.</skipped>
    </testcase>
    <testcase classname="event-store.id" name="ids stay unique"></testcase>
    <testcase classname="event-store.id" name="batches stay atomic"></testcase>
    <testcase classname="event-store.id" name="429 rate"></testcase>
    <testcase classname="event-store.id" name="partition budget"></testcase>
    <testcase classname="event-store.id" name="failed operations"></testcase>
    <testcase classname="event-store.id" name="20 GB a logical partition"></testcase>
    <testcase classname="event-store.id" name="throughput at the horizon"></testcase>
    <system-out>stream is the best key: it keeps every limit, and a new container costs $13,696 over 3 years; no other key passes.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: A new container for stream needs 6,100 RU/s on 1 partition, manual: $358 a month if this ran all month. Create at 6,000 RU/s, then raise to 6,100; the partitions stay. Manual is cheapest, at $358: $189 (34.6%) less than autoscale.&#xA;Now: Under stream, this container costs $703 a month as it is set, and $358 at the 6,100 RU/s that it needs.&#xA;How sure: With enough RU/s, stream takes 574× today&#39;s load; here it passes in 20 of 20 placements of its values.</system-out>
  </testsuite>
</testsuites>
