# A bid takes its listing's auction house, so one house gets all of the painting's.
items:
  existing: 100k
  fields:
    listingId: {distinct: 50k, hot: {painting: 10%}}
    houseId: {distinct: 1000}
  types:
    listing: {share: 50%, id: "{listingId}"}
    bid: {share: 50%}
operations:
  place: {kind: batch, share: 100%, steps: [raise, bid], same: [listingId, houseId]}
  raise: {kind: patch, type: listing, knows: [id, houseId]}
  bid: {kind: create, type: bid}
load: [{for: 24h, rate: 100}]
keys: {house: /houseId}
growth: {horizon: 1y}
