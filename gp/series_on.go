//go:build !nostatespace

package gp

// withSeries is false under the build tag nostatespace, which makes a smaller
// program in which the dense solver does everything.
const withSeries = true
