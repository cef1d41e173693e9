//go:build go1.25

// Go 1.25 can keep its threads within a container's CPU quota, but does so
// unasked only where go.mod requires that version. Go 1.24 refuses the setting.
//go:debug containermaxprocs=1

package main
