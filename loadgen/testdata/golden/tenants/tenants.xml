<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tenants" tests="30" failures="0" errors="0" skipped="9">
  <testsuite name="tenants" tests="30" failures="0" errors="0" skipped="9">
    <testcase classname="tenants" name="the run is valid and complete"></testcase>
    <testcase classname="tenants" name="some key passes"></testcase>
    <testcase classname="tenants.tenant" name="key never changes"></testcase>
    <testcase classname="tenants.tenant" name="ids stay apart"></testcase>
    <testcase classname="tenants.tenant" name="ids stay unique"></testcase>
    <testcase classname="tenants.tenant" name="batches stay atomic"></testcase>
    <testcase classname="tenants.tenant" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 0 has 65.7% of its requests throttled during “office hours” (limit 5%).">Partition 0 has 65.7% of its requests throttled during “office hours” (limit 5%).</skipped>
    </testcase>
    <testcase classname="tenants.tenant" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 0 is asked for 7,700 RU/s during “office hours”, over its budget of 6,000 RU/s.">Partition 0 is asked for 7,700 RU/s during “office hours”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="tenants.tenant" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “my-week” fails 0.74% of the time during “office hours” (limit 0.1%).">Operation “my-week” fails 0.74% of the time during “office hours” (limit 0.1%).&#xA;Operation “open” fails 0.54% of the time during “office hours” (limit 0.1%).&#xA;Operation “record” fails 0.52% of the time during “office hours” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="tenants.tenant_date" name="key never changes"></testcase>
    <testcase classname="tenants.tenant_date" name="ids stay apart"></testcase>
    <testcase classname="tenants.tenant_date" name="ids stay unique"></testcase>
    <testcase classname="tenants.tenant_date" name="batches stay atomic"></testcase>
    <testcase classname="tenants.tenant_date" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 0 has 68% of its requests throttled during “office hours” (limit 5%).">Partition 0 has 68% of its requests throttled during “office hours” (limit 5%).</skipped>
    </testcase>
    <testcase classname="tenants.tenant_date" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 0 is asked for 7,823 RU/s during “office hours”, over its budget of 6,000 RU/s.">Partition 0 is asked for 7,823 RU/s during “office hours”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="tenants.tenant_date" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “my-week” fails 1.24% of the time during “office hours” (limit 0.1%).">Operation “my-week” fails 1.24% of the time during “office hours” (limit 0.1%).&#xA;Operation “open” fails 0.86% of the time during “office hours” (limit 0.1%).&#xA;Operation “record” fails 0.76% of the time during “office hours” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="tenants.hierarchical" name="key never changes"></testcase>
    <testcase classname="tenants.hierarchical" name="ids stay apart"></testcase>
    <testcase classname="tenants.hierarchical" name="ids stay unique"></testcase>
    <testcase classname="tenants.hierarchical" name="batches stay atomic"></testcase>
    <testcase classname="tenants.hierarchical" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 0 has 65.7% of its requests throttled during “office hours” (limit 5%).">Partition 0 has 65.7% of its requests throttled during “office hours” (limit 5%).</skipped>
    </testcase>
    <testcase classname="tenants.hierarchical" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 0 is asked for 7,700 RU/s during “office hours”, over its budget of 6,000 RU/s.">Partition 0 is asked for 7,700 RU/s during “office hours”, over its budget of 6,000 RU/s.</skipped>
    </testcase>
    <testcase classname="tenants.hierarchical" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “my-week” fails 0.74% of the time during “office hours” (limit 0.1%).">Operation “my-week” fails 0.74% of the time during “office hours” (limit 0.1%).&#xA;Operation “open” fails 0.54% of the time during “office hours” (limit 0.1%).&#xA;Operation “record” fails 0.52% of the time during “office hours” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="tenants.tenant_user" name="key never changes"></testcase>
    <testcase classname="tenants.tenant_user" name="ids stay apart"></testcase>
    <testcase classname="tenants.tenant_user" name="ids stay unique"></testcase>
    <testcase classname="tenants.tenant_user" name="batches stay atomic"></testcase>
    <testcase classname="tenants.tenant_user" name="429 rate"></testcase>
    <testcase classname="tenants.tenant_user" name="partition budget"></testcase>
    <testcase classname="tenants.tenant_user" name="failed operations"></testcase>
    <system-out>tenant_user is the best key: it keeps every limit, and a new container costs $906 a month; no other key passes.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: A new container for tenant_user needs 15,500 RU/s on 2 partitions, manual: $906 a month if this ran all month. Create at 12,000 RU/s, then raise to 15,500; the partitions stay. Manual is cheapest, at $906: $466 (33.9%) less than autoscale.&#xA;Now: Under tenant_user, this container costs $1,753 a month as it is set, and $947 at the 16,200 RU/s that it needs.&#xA;How sure: With enough RU/s, tenant_user takes 167× today&#39;s load; here it passes in 20 of 20 placements of its values.&#xA;Caution: If the load&#39;s own rate went on, 108,864,000 new items a day, under tenant_user, “contoso_user-1” would fill its 20 GB in 1.3 years. To have that judged, state growth.per_day.</system-out>
  </testsuite>
</testsuites>
