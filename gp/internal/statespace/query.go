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
// whether there were any. It takes no more than so many queries.
func (f *filtering) loadMerged(b *block, c *cursor, mostQueries int) bool {
	steps, loaded := 0, len(b.model.loadings) > 0
	for full := c.next + mostQueries; steps < blockSteps && (c.rank < c.end || c.next < c.last); steps++ {
		last, from := c.time, &f.timeline
		if c.atQuery(f.times) {
			if c.next == full {
				break
			}
			from = c.queries
			c.time, b.source[steps], b.noise[steps] = from.times[c.next], from.row(c.next), unobserved
			c.next++
		} else {
			row := f.row(c.rank)
			c.time, b.source[steps], b.noise[steps] = f.times[c.rank], row, f.problem.NoiseAt(row)
			c.rank++
		}
		if b.dt[steps] = c.time - last; loaded {
			b.setPoint(steps, from.points.Row(b.source[steps]))
		}
	}
	if b.setSteps(steps); loaded {
		b.computeLoadings()
	}
	for target := range b.y {
		y := b.y[target][:steps]
		values, offset := f.column(target)
		for i, row := range b.source[:steps] {
			if y[i] = 0; b.noise[i] != unobserved {
				y[i] = values[row] - offset
			}
		}
	}
	return steps > 0
}

// visit filters and smooths as far as the query of a rank, calls stopAtQuery on it, and
// returns its step. Queries are visited in order, and last is the step of the one before.
func (s *stateSpace) visit(b *block, queries *timeline, rank, last int) int {
	step := last + 1
	for rank > 0 && step < b.steps && b.noise[step] != unobserved {
		step++
	}
	if rank == 0 || step == b.steps {
		step = s.runSegment(b, queries, rank, s.rankAfter(queries.times[rank]))
	}
	b.stopAtQuery(step)
	return step
}

// runSegment filters and smooths the segment of the first query, which follows so many
// rows, and returns its step. It merges in as many later queries as lie in the
// segment and fit.
func (s *stateSpace) runSegment(b *block, queries *timeline, first, follows int) (step int) {
	lo, hi, start, rows := len(s.times), len(s.times), s.done.moments, s.model.segmentRows()
	last := min(len(queries.times), first+min(b.model.method.mostQueries(), blockSteps-rows))
	if follows == hi { // A forecast needs no smoothing.
		clear(b.carry)
	} else {
		s.smoothing.once.Do(func() { s.smooth(b) })
		lo = follows - follows%rows
		hi = min(lo+rows, hi)
		var after []float64
		start, after = s.segment(lo)
		copy(b.carry, after)
		limit := last
		for last = first + 1; last < limit && queries.times[last] < s.times[hi-1]; {
			last++
		}
	}
	c := s.newCursor(lo, hi, queries, first, last)
	c.early = follows < hi && s.times[follows] == queries.times[first]
	s.loadMerged(b, &c, last-first)
	b.model.method.filter(b, start)
	b.model.method.smooth(b, follows-lo, b.steps, true)
	return follows - lo
}

// stopAtQuery sets before and after to the moments at the smoothed step of a query. It
// sets u to P·h, the covariance of the state with f given the earlier rows, and v
// to h − N·u. Whatever has the covariance c with the state given the earlier rows
// has the covariance c·v with f given all rows.
func (b *block) stopAtQuery(step int) {
	m := b.model
	m.method.filtered(b, b.before, step+1)
	m.method.smoothed(b, b.after, step)
	clear(b.v)
	for _, h := range m.heads {
		b.v[h.state] = b.h[h.track][step]
	}
	clear(b.u)
	addSymmetric(b.u, 1, m.matrix(b.before), b.v)
	addSymmetric(b.v, -1, m.matrix(b.after), b.u)
}

// meanAtQuery returns h·(m + P·r) of a target, after stopAtQuery.
func (b *block) meanAtQuery(target, step int) float64 {
	m := b.model
	mean, state := dot(b.u, m.vector(b.after, target)), m.vector(b.before, target)
	for _, h := range m.heads {
		mean += b.h[h.track][step] * state[h.state]
	}
	return mean
}

// addSymmetric sets dst += c·M·x, given the lower triangle of M.
func addSymmetric(dst []float64, c float64, triangle, x []float64) {
	for i, xi := range x {
		row, sum := cut(&triangle, i+1), 0.0
		for j, v := range row[:i] {
			sum += v * x[j]
			dst[j] += c * xi * v
		}
		dst[i] += c * (sum + row[i]*xi)
	}
}
