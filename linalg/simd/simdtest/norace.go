//go:build !race

package simdtest

// Race reports whether the race detector is on, which adds allocations.
const Race = false
