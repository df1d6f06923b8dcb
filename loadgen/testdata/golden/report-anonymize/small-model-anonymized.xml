<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="small-model-anonymized" tests="29" failures="0" errors="0" skipped="7">
  <testsuite name="small-model-anonymized" tests="29" failures="0" errors="0" skipped="7">
    <testcase classname="small-model-anonymized" name="the run is valid and complete"></testcase>
    <testcase classname="small-model-anonymized" name="the chosen key passes"></testcase>
    <testcase classname="small-model-anonymized.tenant" name="key never changes"></testcase>
    <testcase classname="small-model-anonymized.tenant" name="ids stay apart"></testcase>
    <testcase classname="small-model-anonymized.tenant" name="ids stay unique"></testcase>
    <testcase classname="small-model-anonymized.tenant" name="batches stay atomic"></testcase>
    <testcase classname="small-model-anonymized.tenant" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 0 has 33.1% of its requests throttled during “busy” (limit 5%).">Partition 0 has 33.1% of its requests throttled during “busy” (limit 5%).</skipped>
    </testcase>
    <testcase classname="small-model-anonymized.tenant" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 0 is asked for 1,375 RU/s during “busy”, over its budget of 1,000 RU/s.">Partition 0 is asked for 1,375 RU/s during “busy”, over its budget of 1,000 RU/s.</skipped>
    </testcase>
    <testcase classname="small-model-anonymized.tenant" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “add” fails 4.34% of the time during “busy” (limit 0.1%).">Operation “add” fails 4.34% of the time during “busy” (limit 0.1%).&#xA;Operation “find” fails 4.26% of the time during “busy” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="small-model-anonymized.tenant" name="20 GB a logical partition">
      <skipped message="Breached, outside the gate. “value-1” fills its 20 GB logical partition in 262 days, within the horizon of 2 years.">“value-1” fills its 20 GB logical partition in 262 days, within the horizon of 2 years.</skipped>
    </testcase>
    <testcase classname="small-model-anonymized.tenant" name="throughput at the horizon"></testcase>
    <testcase classname="small-model-anonymized.name-1" name="key never changes"></testcase>
    <testcase classname="small-model-anonymized.name-1" name="ids stay apart"></testcase>
    <testcase classname="small-model-anonymized.name-1" name="ids stay unique"></testcase>
    <testcase classname="small-model-anonymized.name-1" name="batches stay atomic"></testcase>
    <testcase classname="small-model-anonymized.name-1" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 0 has 33.1% of its requests throttled during “busy” (limit 5%).">Partition 0 has 33.1% of its requests throttled during “busy” (limit 5%).</skipped>
    </testcase>
    <testcase classname="small-model-anonymized.name-1" name="partition budget">
      <skipped message="Breached, outside the gate. Partition 0 is asked for 1,375 RU/s during “busy”, over its budget of 1,000 RU/s.">Partition 0 is asked for 1,375 RU/s during “busy”, over its budget of 1,000 RU/s.</skipped>
    </testcase>
    <testcase classname="small-model-anonymized.name-1" name="failed operations">
      <skipped message="Breached, outside the gate. Operation “add” fails 4.34% of the time during “busy” (limit 0.1%).">Operation “add” fails 4.34% of the time during “busy” (limit 0.1%).&#xA;Operation “find” fails 4.26% of the time during “busy” (limit 0.1%).</skipped>
    </testcase>
    <testcase classname="small-model-anonymized.name-1" name="20 GB a logical partition"></testcase>
    <testcase classname="small-model-anonymized.name-1" name="throughput at the horizon"></testcase>
    <testcase classname="small-model-anonymized.id" name="key never changes"></testcase>
    <testcase classname="small-model-anonymized.id" name="ids stay apart"></testcase>
    <testcase classname="small-model-anonymized.id" name="ids stay unique"></testcase>
    <testcase classname="small-model-anonymized.id" name="batches stay atomic"></testcase>
    <testcase classname="small-model-anonymized.id" name="429 rate"></testcase>
    <testcase classname="small-model-anonymized.id" name="partition budget"></testcase>
    <testcase classname="small-model-anonymized.id" name="failed operations"></testcase>
    <testcase classname="small-model-anonymized.id" name="20 GB a logical partition"></testcase>
    <testcase classname="small-model-anonymized.id" name="throughput at the horizon"></testcase>
    <system-out>The chosen key, id, is the best: it keeps every limit and needs 1,600 RU/s; no other key passes.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Guessed: The item size was not given; 1 KB is assumed. The number of indexed values in an item was not given; 15 is assumed.</system-out>
  </testsuite>
</testsuites>
