// Package perf holds the benchmarks that `make perf` runs, and docs/performance.md explains. Each runs two processes in
// turn and reports the ratio of what they took.
package perf
