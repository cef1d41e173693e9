//go:build nostatespace

package gp

const withSeries = false
