// Package vecchia is the solver for more rows than an exact one can hold. Its
// time and memory are linear in the rows, for any kernel.
//
// The density of the rows is a product of conditionals, each row given all that
// precede it. Vecchia's approximation (1988) conditions each on only the M
// nearest of those, in a random order. That is one small Cholesky factorisation
// a row, which [simd.BatchFactor] does eight at a time. The last row of each
// inverse factor is a column of a sparse U with C⁻¹ ≈ UUᵀ, from which the
// likelihood, its gradient and the inverse all follow.
//
// A prediction is an exact one from the rows near it. Space is cut into cells,
// whatever the query points are, and the points of a cell share one dense solver.
//
// On smooth, noisy data the near rows are too few. If a few hundred inducing
// points then determine the function, all rows are regressed on those, and there
// are no cells. Otherwise a cell takes its further rows as averages of blocks,
// and so sees thousands for the price of hundreds.
//
// Draws are by sequential simulation, which is the same approximation applied to
// the posterior of the query points.
package vecchia
