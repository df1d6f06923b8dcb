// Package traffic turns a scenario into a stream of operations on items. It knows nothing of keys, so every key meets
// the same stream.
//
// It also follows the stored data. These rules add to docs/model.md, and the reference is written from both.
//
// # What arrives and leaves
//
//   - The items that exist were written evenly over items.age, or over their TTL if that is shorter. Each way of
//     inserting adds a cohort, with its own type, size and skews.
//   - A stated per_day scales all inserts and deletes by one factor, spikes aside unless nothing else inserts. A type
//     with more deletes than inserts only turns over. A design's own steps add their items on top.
//   - A delete picks any stored item of its type, among those with the values that its overrides draw.
//   - A step for each result writes most for the values that have most. If the query will find what it writes, one
//     value runs away and takes them all.
//   - A sweep is a query whose results are each deleted, or changed so that it no longer finds them. If it empties
//     one value at a time, the values grow uneven, and a query for one finds π/2 times the mean.
//   - A field that an operation changes starts as the insert's overrides say, and ends as items declares it. A changed
//     time becomes now. An update with a size gives it to as many items as there are such updates.
//   - An item that is added to another takes the fields that they share from it, as a comment takes its post's. The
//     post is one of that day's, so the oldest posts have most. A new or recent one gets its comments at once.
//
// # Values
//
//   - A field that grows is drawn from each day's values, and stored items keep theirs.
//   - Fields that come from one source go together. Where the source's values retire, they fall on the others whole
//     and by chance, so the largest key value is sized for the luckiest.
//   - A value has no more items than it has natural ids. If a type has more items than ids, the excess keeps the
//     declared shares.
//
// # Picks and matches
//
//   - Overridden fields are drawn first, and the pick is among the day's items that have them. A Zipf ranks today's
//     items first. A natural id is one item, with the same fields at each pick.
//   - A job's items are stored today, and get their share of the picks that have no favourites.
//   - A recent pick takes what the scenario's operations and steps write, at an age spread evenly over its window. A
//     window of few items is judged at the worst but one of 21 draws, and billed at their mean.
//   - A comparison with a missing field is neither true nor false. A query that takes its values from an item finds at
//     least that one, if it passes the rest of the filter.
//   - For a window of time, the load has run for the last hour at its busiest steady rate.
//   - A sorted TOP lies as its matches do, unless its order bears on the key.
//
// # Time
//
//   - A dated key is judged at its worst time, and billed at the mean. That may be the end of a period, when the
//     newest value has most items, or the start of the next, when a hierarchy's new value lies on one partition.
//
// # Traces
//
//   - A column's values come and go if most of those that recur, and at least ten, lie closer together than chance
//     would put them. Those that span over 15% of the trace still last.
//   - Sizes stay with their rows' values. Ids tell which items an update renews; without them it meets any.
//   - A dated key is also judged on other dates than the trace's own, except under the exact engine.
package traffic
