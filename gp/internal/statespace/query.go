package statespace

import "iter"

// A cursor runs through rows and queries together, in order of time.
type cursor struct {
	rank, end int // the rows to come
	queries   []query
	time      float64 // of the last step
}

// newCursor returns a cursor over the rows of ranks lo to hi and some queries
// among them, at least one.
func (t *timeline) newCursor(lo, hi int, queries []query) cursor {
	c := cursor{rank: lo, end: hi, queries: queries, time: queries[0].time}
	switch {
	case lo > 0:
		c.time = t.times[lo-1]
	case queries[0].rank > 0:
		c.time = t.times[0]
	}
	return c
}

// loadMerged makes the next rows and queries of c the steps of b, and reports
// whether there were any.
func (f *filtering) loadMerged(b *block, c *cursor, target int) bool {
	values, offset := f.column(target)
	i := 0
	for ; i < blockSteps && (c.rank < c.end || len(c.queries) > 0); i++ {
		last := c.time
		if len(c.queries) > 0 && c.queries[0].rank == c.rank {
			c.time, b.source[i], b.noise[i] = c.queries[0].time, c.queries[0].row, unobserved
			c.queries = c.queries[1:]
		} else {
			row := f.row(c.rank)
			c.time, b.source[i], b.noise[i], b.y[i] = f.times[c.rank], row, f.problem.NoiseAt(row), values[row]-offset
			c.rank++
		}
		b.dt[i] = c.time - last
	}
	if i > 0 {
		b.transitions(i)
	}
	return i > 0
}

// visit filters and smooths a target around the queries, and yields in order
// the row of each and the step of b that it has become.
func (s *stateSpace) visit(b *block, queries []query, target int) iter.Seq2[int, int] {
	return func(yield func(row, step int) bool) {
		for len(queries) > 0 {
			queries = queries[s.runLeg(b, queries, target):]
			for i := range b.steps {
				if b.noise[i] == unobserved && !yield(b.source[i], i) {
					return
				}
			}
		}
	}
}

// runLeg filters and smooths the leg of the first query, with as many queries
// merged in as lie there and fit, and returns their number.
func (s *stateSpace) runLeg(b *block, queries []query, target int) int {
	lo, hi := len(s.times), len(s.times)
	if rank := queries[0].rank; rank == hi { // a forecast, which needs no smoothing
		setColumn(b.filtered, 0, s.targets[target].end)
		clear(b.carry)
		queries = queries[:min(len(queries), blockSteps)]
	} else {
		s.smoothOnce(b)
		rows := s.model.legRows()
		lo = rank - rank%rows
		hi = min(lo+rows, hi)
		before, after := s.leg(target, lo)
		setColumn(b.filtered, 0, before)
		copy(b.carry, after)
		count := 1
		for count < min(len(queries), blockSteps-rows) && queries[count].rank < hi {
			count++
		}
		queries = queries[:count]
	}
	c := s.newCursor(lo, hi, queries)
	s.loadMerged(b, &c, target)
	b.filter()
	b.smooth(queries[0].rank-lo, b.steps)
	return len(queries)
}

// The methods below read a smoothed step without a reading.

// cross sets dst to P·h, the covariance of the state with f given the earlier rows.
func (b *block) cross(dst []float64, step int) {
	p := b.filtered[b.model.states:]
	for i := range dst {
		sum := 0.0
		for k := range b.model.terms {
			sum += p[lower(i, b.model.terms[k].at)][step+1]
		}
		dst[i] = sum
	}
}

// residual sets dst = h − N·cross. Whatever has covariance c with the state
// given the earlier rows has covariance c·dst with f given all rows.
func (b *block) residual(dst, cross []float64, step int) {
	n := b.adjoint[b.model.states:]
	for i := range dst {
		dst[i] = -symmetricDot(n, step, i, cross)
	}
	for k := range b.model.terms {
		dst[b.model.terms[k].at]++
	}
}

// stateMean returns coordinate i of m + P·r, given r.
func (b *block) stateMean(i int, r []float64, step int) float64 {
	return b.filtered[i][step+1] + symmetricDot(b.filtered[b.model.states:], step+1, i, r)
}

// symmetricDot returns x times row i of the symmetric matrix that a column of
// tracks holds.
func symmetricDot(tracks []track, column, i int, x []float64) (sum float64) {
	for j, v := range x {
		sum += tracks[lower(i, j)][column] * v
	}
	return sum
}
