<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="replay" tests="16" failures="0" errors="0" skipped="0">
  <testsuite name="replay" tests="16" failures="0" errors="0" skipped="0">
    <testcase classname="replay" name="the run is valid and complete"></testcase>
    <testcase classname="replay" name="some key passes"></testcase>
    <testcase classname="replay.customer" name="key never changes"></testcase>
    <testcase classname="replay.customer" name="ids stay apart"></testcase>
    <testcase classname="replay.customer" name="ids stay unique"></testcase>
    <testcase classname="replay.customer" name="batches stay atomic"></testcase>
    <testcase classname="replay.customer" name="429 rate"></testcase>
    <testcase classname="replay.customer" name="partition budget"></testcase>
    <testcase classname="replay.customer" name="failed operations"></testcase>
    <testcase classname="replay.customer-day" name="key never changes"></testcase>
    <testcase classname="replay.customer-day" name="ids stay apart"></testcase>
    <testcase classname="replay.customer-day" name="ids stay unique"></testcase>
    <testcase classname="replay.customer-day" name="batches stay atomic"></testcase>
    <testcase classname="replay.customer-day" name="429 rate"></testcase>
    <testcase classname="replay.customer-day" name="partition budget"></testcase>
    <testcase classname="replay.customer-day" name="failed operations"></testcase>
    <system-out>customer is the best key: a new container costs $23.36 a month, as under customer-day; that is a tie, but customer can take 969× the load, against 636×.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: A new container for customer needs 400 RU/s on 1 partition, manual: $23.36 a month if this ran all month. Serverless is cheapest, at $0.03: $23.33 (99.9%) less than manual.&#xA;Now: Under customer, this container costs $1,168 a month as it is set, and $23.36 at the 400 RU/s that it needs.&#xA;How sure: A new container would have one partition, and be too small to tell keys apart today. With enough RU/s, customer takes 969× today&#39;s load; here it passes in 20 of 20 placements of its values.&#xA;Guessed: The item size was not given; 1 KB is assumed. The number of indexed values in an item was not given; 15 is assumed.</system-out>
  </testsuite>
</testsuites>
