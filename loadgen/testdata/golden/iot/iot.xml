<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="iot" tests="29" failures="0" errors="0" skipped="6">
  <testsuite name="iot" tests="29" failures="0" errors="0" skipped="6">
    <testcase classname="iot" name="the run is valid and complete"></testcase>
    <testcase classname="iot" name="some key passes"></testcase>
    <testcase classname="iot.device" name="key never changes"></testcase>
    <testcase classname="iot.device" name="ids stay apart"></testcase>
    <testcase classname="iot.device" name="ids stay unique"></testcase>
    <testcase classname="iot.device" name="batches stay atomic"></testcase>
    <testcase classname="iot.device" name="429 rate"></testcase>
    <testcase classname="iot.device" name="partition budget"></testcase>
    <testcase classname="iot.device" name="failed operations"></testcase>
    <testcase classname="iot.device" name="20 GB a logical partition">
      <skipped message="Breached, outside the gate. “plant-7-gateway” fills its 20 GB logical partition in 10.5 days, within the horizon of 2 years.">“plant-7-gateway” fills its 20 GB logical partition in 10.5 days, within the horizon of 2 years.</skipped>
    </testcase>
    <testcase classname="iot.device" name="throughput at the horizon"></testcase>
    <testcase classname="iot.day" name="key never changes"></testcase>
    <testcase classname="iot.day" name="ids stay apart"></testcase>
    <testcase classname="iot.day" name="ids stay unique"></testcase>
    <testcase classname="iot.day" name="batches stay atomic"></testcase>
    <testcase classname="iot.day" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 3 has 92.8% of its requests throttled during “three shifts, 06:00” (limit 5%).">Partition 3 has 92.8% of its requests throttled during “three shifts, 06:00” (limit 5%).</skipped>
    </testcase>
    <testcase classname="iot.day" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 3 is asked for 11,082 RU/s during “three shifts, 06:00”, over its budget of 6,000 RU/s.">Partition 3 is asked for 11,082 RU/s during “three shifts, 06:00”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="iot.day" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “report” fails 45.9% of the time during “three shifts, 06:00” (limit 0.1%).">Operation “report” fails 45.9% of the time during “three shifts, 06:00” (limit 0.1%).&#xA;Operation “last-hour” fails 45.9% of the time during “three shifts, 06:00” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="iot.day" name="20 GB a logical partition">
      <skipped message="Breached, outside the gate. “2026-03-30” fills its 20 GB logical partition in 7 hours, within the horizon of 2 years.">“2026-03-30” fills its 20 GB logical partition in 7 hours, within the horizon of 2 years.</skipped>
    </testcase>
    <testcase classname="iot.day" name="throughput at the horizon">
      <skipped message="Breached, outside the gate. Today no throughput is enough for “2026-03-30”.">Today no throughput is enough for “2026-03-30”.</skipped>
    </testcase>
    <testcase classname="iot.device_day" name="key never changes"></testcase>
    <testcase classname="iot.device_day" name="ids stay apart"></testcase>
    <testcase classname="iot.device_day" name="ids stay unique"></testcase>
    <testcase classname="iot.device_day" name="batches stay atomic"></testcase>
    <testcase classname="iot.device_day" name="429 rate"></testcase>
    <testcase classname="iot.device_day" name="partition budget"></testcase>
    <testcase classname="iot.device_day" name="failed operations"></testcase>
    <testcase classname="iot.device_day" name="20 GB a logical partition"></testcase>
    <testcase classname="iot.device_day" name="throughput at the horizon"></testcase>
    <system-out>device_day is the best key: it keeps every limit, and a new container costs $89,364 over 2 years; no other key passes.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent. Modelled counts are those to expect in the long run.&#xA;Buy: A new container for device_day needs 11,900 RU/s on 2 partitions, manual: $700 a month. Autoscale is cheapest, at $549: $150 (21.5%) less than manual. For the growth ahead it pays to start with 73 partitions, at 36,900 RU/s, and the life&#39;s cost assumes so.&#xA;Now: Under device_day, this container costs $1,406 a month as it is set, and $746 at the 12,700 RU/s that it needs. Today&#39;s throughput runs out in 26 days.&#xA;How sure: With enough RU/s, device_day takes 29.8× today&#39;s load; here it passes in 20 of 20 placements of its values.</system-out>
  </testsuite>
</testsuites>
