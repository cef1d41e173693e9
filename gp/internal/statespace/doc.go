// Package statespace is the exact solver for kernels of one input and any
// categories, in time linear in the number of rows.
//
// A Matérn, oscillator, nugget or constant kernel is the covariance of the first
// coordinate of a small Markov process, and so is a product of them. A cycle or
// a category kernel is a weighted sum of constants, whose weights depend on the
// point. So for any sum of products, from one time to the next a state x moves as
//
//	x ← A·x + N(0, Q)        f = h·x
//
// where h holds the weights, which are called loadings.
//
// A Kalman filter carries the mean m and covariance P of x forward, given the
// rows so far. That factorises C: its pivots are the variances of the filter's
// innovations. A Bryson-Frazier smoother carries the rest of the rows backward
// as a vector r and a matrix N, so that given all rows x has
//
//	mean m + P·r        covariance P − P·N·P
//
// and P is never inverted. The pair is also the adjoint of the filter, which
// gives the gradient of the likelihood.
//
// Work goes a block of steps at a time. All that does not depend on the step
// before, such as A and Q, is computed for the whole block by vector routines.
// The steps themselves run one at a time in generated code for small models
// (stepwise.go), and eight at a time as matrix products for the rest
// (chunk.go). Only the state at the start of each block is kept, and a block is
// replayed from there when it is needed again. A long series is first filtered
// in stretches, side by side in the vector lanes and on the cores (stretch.go).
//
// A few queries are steps without a reading, merged into a short run of rows
// (query.go). Many are answered together in one pass over the rows (batch.go).
package statespace
