<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="large-tenant" tests="30" failures="0" errors="0" skipped="3">
  <testsuite name="large-tenant" tests="30" failures="0" errors="0" skipped="3">
    <testcase classname="large-tenant" name="the run is valid and complete"></testcase>
    <testcase classname="large-tenant" name="some design passes"></testcase>
    <testcase classname="large-tenant.tenant" name="key never changes"></testcase>
    <testcase classname="large-tenant.tenant" name="ids stay apart"></testcase>
    <testcase classname="large-tenant.tenant" name="ids stay unique"></testcase>
    <testcase classname="large-tenant.tenant" name="batches stay atomic"></testcase>
    <testcase classname="large-tenant.tenant" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 7 has 91.1% of its requests throttled during “office hours” (limit 5%).">Partition 7 has 91.1% of its requests throttled during “office hours” (limit 5%).</skipped>
    </testcase>
    <testcase classname="large-tenant.tenant" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 7 is asked for 7,162 RU/s during “office hours”, over its budget of 3,000 RU/s.">Partition 7 is asked for 7,162 RU/s during “office hours”, over its budget of 3,000 RU/s.</skipped>
    </testcase>
    <testcase classname="large-tenant.tenant" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “add-task” fails 21.7% of the time during “office hours” (limit 0.1%).">Operation “add-task” fails 21.7% of the time during “office hours” (limit 0.1%).&#xA;Operation “board” fails 21.5% of the time during “office hours” (limit 0.1%).&#xA;Operation “open-task” fails 21.2% of the time during “office hours” (limit 0.1%).&#xA;Operation “overview” fails 9.2% of the time during “office hours” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="large-tenant.more-throughput" name="key never changes"></testcase>
    <testcase classname="large-tenant.more-throughput" name="ids stay apart"></testcase>
    <testcase classname="large-tenant.more-throughput" name="ids stay unique"></testcase>
    <testcase classname="large-tenant.more-throughput" name="batches stay atomic"></testcase>
    <testcase classname="large-tenant.more-throughput" name="429 rate"></testcase>
    <testcase classname="large-tenant.more-throughput" name="partition budget"></testcase>
    <testcase classname="large-tenant.more-throughput" name="failed operations"></testcase>
    <testcase classname="large-tenant.redistributed" name="key never changes"></testcase>
    <testcase classname="large-tenant.redistributed" name="ids stay apart"></testcase>
    <testcase classname="large-tenant.redistributed" name="ids stay unique"></testcase>
    <testcase classname="large-tenant.redistributed" name="batches stay atomic"></testcase>
    <testcase classname="large-tenant.redistributed" name="429 rate"></testcase>
    <testcase classname="large-tenant.redistributed" name="partition budget"></testcase>
    <testcase classname="large-tenant.redistributed" name="failed operations"></testcase>
    <testcase classname="large-tenant.own-container" name="key never changes"></testcase>
    <testcase classname="large-tenant.own-container" name="ids stay apart"></testcase>
    <testcase classname="large-tenant.own-container" name="ids stay unique"></testcase>
    <testcase classname="large-tenant.own-container" name="batches stay atomic"></testcase>
    <testcase classname="large-tenant.own-container" name="429 rate"></testcase>
    <testcase classname="large-tenant.own-container" name="partition budget"></testcase>
    <testcase classname="large-tenant.own-container" name="failed operations"></testcase>
    <system-out>own-container is the best design: new containers cost $847 a month, against $1,519 under more-throughput, which is fragile.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: New containers for own-container cost $847 a month if this ran all month: fabrikam needs 6,500 RU/s on 1 partition, manual ($383); others needs 7,600 RU/s on 2 partitions, manual ($464). To get those partitions, create fabrikam at 6,000 RU/s, and then set the need. Manual is cheapest, at $847: $450 (34.7%) less than autoscale.&#xA;Now: Under own-container, these containers cost $987 a month as they are set, and $888 at what each needs.&#xA;How sure: With enough RU/s, own-container takes 29.6× today&#39;s load; here it passes in 20 of 20 placements of its values.&#xA;Caution: If the load&#39;s own rate went on, 51,840,000 new items a day, under own-container, “project-1” in container “fabrikam” would fill its 20 GB in 31.8 days, and “tenant-1” in container “others” in 191 days. To have that judged, state growth.per_day.</system-out>
  </testsuite>
</testsuites>
