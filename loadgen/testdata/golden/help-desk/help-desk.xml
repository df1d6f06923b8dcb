<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="help-desk" tests="29" failures="0" errors="0" skipped="5">
  <testsuite name="help-desk" tests="29" failures="0" errors="0" skipped="5">
    <testcase classname="help-desk" name="the run is valid and complete"></testcase>
    <testcase classname="help-desk" name="some key passes"></testcase>
    <testcase classname="help-desk.generic-pk" name="key never changes"></testcase>
    <testcase classname="help-desk.generic-pk" name="ids stay apart"></testcase>
    <testcase classname="help-desk.generic-pk" name="ids stay unique"></testcase>
    <testcase classname="help-desk.generic-pk" name="batches stay atomic"></testcase>
    <testcase classname="help-desk.generic-pk" name="429 rate"></testcase>
    <testcase classname="help-desk.generic-pk" name="partition budget"></testcase>
    <testcase classname="help-desk.generic-pk" name="failed operations"></testcase>
    <testcase classname="help-desk.generic-pk" name="20 GB a logical partition"></testcase>
    <testcase classname="help-desk.generic-pk" name="throughput at the horizon"></testcase>
    <testcase classname="help-desk.ticket" name="key never changes"></testcase>
    <testcase classname="help-desk.ticket" name="ids stay apart"></testcase>
    <testcase classname="help-desk.ticket" name="ids stay unique"></testcase>
    <testcase classname="help-desk.ticket" name="batches stay atomic"></testcase>
    <testcase classname="help-desk.ticket" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 1 has 88.3% of its requests throttled during “Monday, 09:00” (limit 5%).">Partition 1 has 88.3% of its requests throttled during “Monday, 09:00” (limit 5%).</skipped>
    </testcase>
    <testcase classname="help-desk.ticket" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 1 is asked for 8,120 RU/s during “Monday, 09:00”, over its budget of 6,000 RU/s.">Partition 1 is asked for 8,120 RU/s during “Monday, 09:00”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="help-desk.ticket" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “sign-in” fails 26.1% of the time during “Monday, 09:00” (limit 0.1%).">Operation “sign-in” fails 26.1% of the time during “Monday, 09:00” (limit 0.1%).&#xA;Operation “new-ticket” fails 6.53% of the time during “Monday, 09:00” (limit 0.1%).&#xA;Operation “open-ticket” fails 6.5% of the time during “Monday, 09:00” (limit 0.1%).&#xA;Operation “thread” fails 6.5% of the time during “Monday, 09:00” (limit 0.1%).&#xA;Operation “reply” fails 6.5% of the time during “Monday, 09:00” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="help-desk.ticket" name="20 GB a logical partition"></testcase>
    <testcase classname="help-desk.ticket" name="throughput at the horizon">
      <skipped message="Breached, outside the gate. In 1.8 years no throughput is enough for the missing value.">In 1.8 years no throughput is enough for the missing value.</skipped>
    </testcase>
    <testcase classname="help-desk.id" name="key never changes"></testcase>
    <testcase classname="help-desk.id" name="ids stay apart"></testcase>
    <testcase classname="help-desk.id" name="ids stay unique"></testcase>
    <testcase classname="help-desk.id" name="batches stay atomic">
      <skipped message="Breached, outside the gate. Operation “reply” spans logical partitions in 100% of its batches, which are then no longer atomic.">Operation “reply” spans logical partitions in 100% of its batches, which are then no longer atomic.</skipped>
    </testcase>
    <testcase classname="help-desk.id" name="429 rate"></testcase>
    <testcase classname="help-desk.id" name="partition budget"></testcase>
    <testcase classname="help-desk.id" name="failed operations"></testcase>
    <testcase classname="help-desk.id" name="20 GB a logical partition"></testcase>
    <testcase classname="help-desk.id" name="throughput at the horizon"></testcase>
    <system-out>generic-pk is the best key: it keeps every limit, and a new container costs $397,066 over 3 years; no other key passes.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent. Modelled counts are those to expect in the long run.&#xA;Buy: A new container for generic-pk needs 14,200 RU/s on 2 partitions, manual: $831 a month. Create at 12,000 RU/s, then raise to 14,200; the partitions stay. Autoscale is cheapest, at $519: $312 (37.6%) less than manual.&#xA;Now: Under generic-pk, this container costs $1,403 a month as it is set, and $878 at the 15,000 RU/s that it needs. Today&#39;s throughput runs out in 102 days.&#xA;How sure: With enough RU/s, generic-pk takes 15.2× today&#39;s load; here it passes in 20 of 20 placements of its values.</system-out>
  </testsuite>
</testsuites>
