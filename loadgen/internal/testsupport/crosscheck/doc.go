// Package crosscheck holds loadgen to things that are simpler than it: to the brute-force reference, to relations
// that need no oracle, and each engine to the other. It has only tests. They run a built loadgen on drawn scenarios,
// and read nothing but its result file.
//
// `make crosscheck` runs them at full size, and docs/CONTRIBUTING.md has their flags.
package crosscheck
