# Ten matches are on at a time, and 30,000 pass in the year.
items:
  existing: 100k
  fields:
    matchId: {distinct: 10}
  types:
    match: {share: 0.01%, id: "{matchId}"}
    move: {share: 99.99%}
operations:
  begin: {kind: create, type: match}
  end: {kind: delete, type: match, knows: [id]}
  play: {kind: read, type: match, share: 100%, knows: [id], then: [move]}
  move: {kind: create, type: move}
load: [{for: 24h, rate: 50, plus: {begin: 0.001, end: 0.001}}]
keys: {match: /matchId}
growth: {horizon: 1y}
