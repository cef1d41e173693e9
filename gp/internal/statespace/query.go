package statespace

// A cursor runs through rows and queries together, in order of time.
type cursor struct {
	rank, end  int // the rows to come
	next, last int // the queries to come
	queries    *timeline
	time       float64 // of the last step
	early      bool    // whether a query precedes the rows of its own time
}

// newCursor returns a cursor over the rows of ranks lo to hi, and the queries
// among them of ranks first to last, at least one.
func (t *timeline) newCursor(lo, hi int, queries *timeline, first, last int) cursor {
	c := cursor{rank: lo, end: hi, next: first, last: last, queries: queries, time: queries.times[first]}
	switch {
	case lo > 0:
		c.time = t.times[lo-1]
	case len(t.times) > 0:
		c.time = min(c.time, t.times[0])
	}
	return c
}

// atQuery reports whether the next step is a query, given the times of the rows.
func (c *cursor) atQuery(times []float64) bool {
	if c.next == c.last || c.rank == c.end {
		return c.next < c.last
	}
	query, row := c.queries.times[c.next], times[c.rank]
	return query < row || c.early && query == row
}

// loadMerged makes the next rows and queries of c the steps of b, and reports
// whether there were any.
func (f *filtering) loadMerged(b *block, c *cursor, target int) bool {
	values, offset := f.column(target)
	steps := min(blockSteps, c.end-c.rank+c.last-c.next)
	for i := range steps {
		last := c.time
		if c.atQuery(f.times) {
			c.time, b.source[i], b.noise[i] = c.queries.times[c.next], c.queries.row(c.next), unobserved
			c.next++
		} else {
			row := f.row(c.rank)
			c.time, b.source[i], b.noise[i], b.y[i] = f.times[c.rank], row, f.problem.NoiseAt(row), values[row]-offset
			c.rank++
		}
		b.dt[i] = c.time - last
	}
	if steps > 0 {
		b.transitions(steps)
	}
	return steps > 0
}

// visit returns the step of b that the query of a rank has become, filtered and
// smoothed for a target. Queries are visited in order, and last is the step of
// the one before.
func (s *stateSpace) visit(b *block, queries *timeline, rank, last, target int) int {
	for step := last + 1; rank > 0 && step < b.steps; step++ {
		if b.noise[step] == unobserved {
			return step
		}
	}
	return s.runLeg(b, queries, rank, s.rankAfter(queries.times[rank]), target)
}

// runLeg filters and smooths the leg of the first query, which follows so many
// rows, and returns its step. It merges in as many later queries as lie in the
// leg and fit.
func (s *stateSpace) runLeg(b *block, queries *timeline, first, follows, target int) (step int) {
	lo, hi, last := len(s.times), len(s.times), first+1
	if follows == hi { // a forecast, which needs no smoothing
		setColumn(b.filtered, 0, s.targets[target].end)
		clear(b.carry)
		last = min(len(queries.times), first+blockSteps)
	} else {
		s.smoothing.once.Do(func() { s.smooth(b) })
		rows := s.model.legRows()
		lo = follows - follows%rows
		hi = min(lo+rows, hi)
		before, after := s.leg(target, lo)
		setColumn(b.filtered, 0, before)
		copy(b.carry, after)
		for last < min(len(queries.times), first+blockSteps-rows) && queries.times[last] < s.times[hi-1] {
			last++
		}
	}
	c := s.newCursor(lo, hi, queries, first, last)
	c.early = follows < hi && s.times[follows] == queries.times[first]
	s.loadMerged(b, &c, target)
	b.model.filter(b)
	b.model.smooth(b, follows-lo, b.steps)
	return follows - lo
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
