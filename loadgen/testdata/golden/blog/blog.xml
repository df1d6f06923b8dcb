<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="blog" tests="23" failures="0" errors="0" skipped="0">
  <testsuite name="blog" tests="23" failures="0" errors="0" skipped="0">
    <testcase classname="blog" name="the run is valid and complete"></testcase>
    <testcase classname="blog" name="some design passes"></testcase>
    <testcase classname="blog.normalised" name="key never changes"></testcase>
    <testcase classname="blog.normalised" name="ids stay apart"></testcase>
    <testcase classname="blog.normalised" name="ids stay unique"></testcase>
    <testcase classname="blog.normalised" name="batches stay atomic"></testcase>
    <testcase classname="blog.normalised" name="429 rate"></testcase>
    <testcase classname="blog.normalised" name="partition budget"></testcase>
    <testcase classname="blog.normalised" name="failed operations"></testcase>
    <testcase classname="blog.denormalised" name="key never changes"></testcase>
    <testcase classname="blog.denormalised" name="ids stay apart"></testcase>
    <testcase classname="blog.denormalised" name="ids stay unique"></testcase>
    <testcase classname="blog.denormalised" name="batches stay atomic"></testcase>
    <testcase classname="blog.denormalised" name="429 rate"></testcase>
    <testcase classname="blog.denormalised" name="partition budget"></testcase>
    <testcase classname="blog.denormalised" name="failed operations"></testcase>
    <testcase classname="blog.with-copies" name="key never changes"></testcase>
    <testcase classname="blog.with-copies" name="ids stay apart"></testcase>
    <testcase classname="blog.with-copies" name="ids stay unique"></testcase>
    <testcase classname="blog.with-copies" name="batches stay atomic"></testcase>
    <testcase classname="blog.with-copies" name="429 rate"></testcase>
    <testcase classname="blog.with-copies" name="partition budget"></testcase>
    <testcase classname="blog.with-copies" name="failed operations"></testcase>
    <system-out>with-copies is the best design: new containers cost $619 a month, against $858 under denormalised.&#xA;Every figure is modelled: 429s, charges and latencies come from Cosmos DB&#39;s partitioning rules, and no request was sent. Modelled counts are those to expect in the long run.&#xA;Buy: New containers for with-copies cost $619 a month if this ran all month: users needs 400 RU/s on 1 partition, manual ($23.37); posts needs 5,200 RU/s on 2 partitions, manual ($320); by-author needs 1,700 RU/s on 1 partition, manual ($99.66); feed needs 3,000 RU/s on 1 partition, manual ($176). Manual is cheapest, at $619: $334 (35.1%) less than autoscale.&#xA;How sure: With enough RU/s, with-copies takes 3.37× today&#39;s load; it is sized to pass 19 of 20 placements of its values.&#xA;Guessed: The charges of the aggregates count-comments and count-likes were not given; 1 RU for each 1,000 matches is assumed.</system-out>
  </testsuite>
</testsuites>
