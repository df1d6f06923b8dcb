<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="leaderboard" tests="29" failures="0" errors="0" skipped="3">
  <testsuite name="leaderboard" tests="29" failures="0" errors="0" skipped="3">
    <testcase classname="leaderboard" name="the run is valid and complete"></testcase>
    <testcase classname="leaderboard" name="some key passes"></testcase>
    <testcase classname="leaderboard.by-board" name="key never changes"></testcase>
    <testcase classname="leaderboard.by-board" name="ids stay apart"></testcase>
    <testcase classname="leaderboard.by-board" name="ids stay unique"></testcase>
    <testcase classname="leaderboard.by-board" name="batches stay atomic"></testcase>
    <testcase classname="leaderboard.by-board" name="429 rate">
      <skipped message="Breached, outside the gate. Partition 2 has 59.8% of its requests throttled during “viral” (limit 5%).">Partition 2 has 59.8% of its requests throttled during “viral” (limit 5%).</skipped>
    </testcase>
    <testcase classname="leaderboard.by-board" name="partition budget"></testcase>
    <testcase classname="leaderboard.by-board" name="failed operations"></testcase>
    <testcase classname="leaderboard.by-board" name="20 GB a logical partition">
      <skipped message="Breached, outside the gate. “board-1” fills its 20 GB logical partition in 1.5 years, within the horizon of 3 years.">“board-1” fills its 20 GB logical partition in 1.5 years, within the horizon of 3 years.</skipped>
    </testcase>
    <testcase classname="leaderboard.by-board" name="throughput at the horizon">
      <skipped message="Breached, outside the gate. Today no throughput is enough for “global-spring-event”.">Today no throughput is enough for “global-spring-event”.</skipped>
    </testcase>
    <testcase classname="leaderboard.by-player" name="key never changes"></testcase>
    <testcase classname="leaderboard.by-player" name="ids stay apart"></testcase>
    <testcase classname="leaderboard.by-player" name="ids stay unique"></testcase>
    <testcase classname="leaderboard.by-player" name="batches stay atomic"></testcase>
    <testcase classname="leaderboard.by-player" name="429 rate"></testcase>
    <testcase classname="leaderboard.by-player" name="partition budget"></testcase>
    <testcase classname="leaderboard.by-player" name="failed operations"></testcase>
    <testcase classname="leaderboard.by-player" name="20 GB a logical partition"></testcase>
    <testcase classname="leaderboard.by-player" name="throughput at the horizon"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="key never changes"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="ids stay apart"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="ids stay unique"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="batches stay atomic"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="429 rate"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="partition budget"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="failed operations"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="20 GB a logical partition"></testcase>
    <testcase classname="leaderboard.ten-buckets" name="throughput at the horizon"></testcase>
    <system-out>ten-buckets is the best key: a new container costs $124,635 over 3 years, against $137,673 under by-player.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent.&#xA;Buy: A new container for ten-buckets needs 17,000 RU/s on 2 partitions, autoscale: $1,489 a month if this ran all month. Manual is cheapest, at $981: $508 (34.1%) less than autoscale.&#xA;Now: Under ten-buckets, this container costs $2,021 a month as it is set, and $1,977 at the 29,000 RU/s that it needs. Today&#39;s throughput runs out in 1.2 years.&#xA;How sure: With enough RU/s, ten-buckets takes 5.54× today&#39;s load; here it passes in 20 of 20 placements of its values. If the share of operation “submit” were about 82%, not 70%, by-player would win. The report has 2 other such changes.</system-out>
  </testsuite>
</testsuites>
