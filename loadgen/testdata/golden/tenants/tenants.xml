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
    <system-out>tenant_user is the best key: create a container with 15,500 RU/s manual on 2 partitions. It costs $906 a month. No other key passes as provisioned. hierarchical would in a new container, for $1,613.&#xA;tenant_user is best in 5 of 5 what-ifs. It breaks in none.&#xA;Prices are modelled for 1 region and this load all month, without growth. RU charges can err by 18%.&#xA;Create: To get those partitions, create it at 12,000 RU/s and then set 15,500.&#xA;Cost: The largest part of the bill is “record”, at 92%.&#xA;Caution: tenant_user: At the load&#39;s own 108,864,000 new items a day, “contoso_user-1” would fill its 20 GB in 1.3 years. To have that judged, state growth.per_day.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.</system-out>
  </testsuite>
</testsuites>
