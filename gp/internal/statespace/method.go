package statespace

// A method takes a block through its steps, for all its targets, in a way that
// suits the size of the model.
type method interface {
	// fit gives b the storage that the method needs.
	fit(b *block)

	// filter runs the Kalman filter over the block, from the given (m, P). It sets
	// the precisions and the innovations. A step is
	//
	//	m ← A·m                    P ← A·P·Aᵀ + Q
	//	S = hᵀP·h + noise          K = P·h/S
	//	m ← m + K·(y − h·m)        P ← P − K·S·Kᵀ
	filter(b *block, start []float64)

	// filtered sets dst to (m, P) after so many steps: all of them, those up to and
	// including a query, or a multiple of simd.Lanes if there is no query.
	filtered(b *block, dst []float64, steps int)

	// smooth takes b.carry from (r, N) after step hi−1 back to step lo, using what
	// filter has left. Each bound is a place that filtered takes, or lo is a query.
	// It sets the weights and, with the matrix, the inverse. With T = I − K·hᵀ, a step is
	//
	//	r ← Tᵀr + h·innovation/S        N ← TᵀN·T + h·hᵀ/S
	//	r ← Aᵀr                         N ← AᵀN·A
	smooth(b *block, lo, hi int, withMatrix bool)

	// smoothed sets dst to (r, N) at the step of a query.
	smoothed(b *block, dst []float64, step int)

	// carryOver moves each row of x, a vector of states, over a step as the filter
	// moves m when every reading is zero. It may put that off until the next query.
	carryOver(b *block, x [][]float64, step int)

	// differentiate smooths a whole block of one target, whose first row has the
	// given rank, and adds its share to the gradient by the kernel's values.
	differentiate(b *block, grad []float64, rows *filtering, rank int)

	// The rest serve a batch, whose rows have been filtered and smoothed.

	// stepsTogether returns how many rows lie between two states that are known.
	stepsTogether() int
	// locate works out what all targets share at the queries.
	locate(q *batch)
	// mean sets dst to a target's posterior mean, or to the share of one summand.
	mean(q *batch, dst *track, target, summand int)
	// variance sets dst to the posterior variance.
	variance(q *batch, dst *track)

	// mostQueries returns how many steps of a block may be queries.
	mostQueries() int
	// stepTime returns about how many nanoseconds it takes to filter a row.
	stepTime(m *model) float64
	// numbers returns the most storage that fit and the other methods give a block.
	numbers(m *model, targets int) int
}

// allSummands asks for a whole mean.
const allSummands = -1

// inSummand reports whether t has a share in the mean of a summand.
func (t *term) inSummand(summand int) bool { return summand == allSummands || summand == t.summand }
