// Package linalg is the linear algebra that Gaussian processes need: a matrix
// type, and the Cholesky factorisation with its solves.
//
// It runs on AVX-512, AVX2 or NEON where the CPU has them, and in plain Go
// elsewhere. Large jobs use up to GOMAXPROCS goroutines, which end before the
// call returns, and give the same bits for any number of them.
package linalg
