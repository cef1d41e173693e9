// Package linalg is the linear algebra that Gaussian processes, Kalman filters
// and least squares need: a matrix type, its products, and the Cholesky
// factorisation with its solves, inverse and updates.
//
// It runs on AVX-512, AVX2 or NEON where the CPU has them, and in plain Go
// elsewhere. Large jobs use up to GOMAXPROCS goroutines, which end before the
// call returns, and give the same bits for any number of them.
package linalg
