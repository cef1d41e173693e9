package statespace

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

type cell = simd.Cell

// A laneFilter is the Kalman filter of any model, as a program that takes a
// stretch in each lane through the steps of a block.
type laneFilter struct {
	program simd.Program
	pair    simd.Kalman // takes its place if it has targets
	cells   []cell      // the storage of the rest

	time    *cell  // of the last row
	moments []cell // (m, P)
	probe   []cell // the m of a target that reads zero, and so holds only what is left of its start

	cross, gain, moved []cell // P·h, K, and A·m or some rows of A·P
}

// acrossCells returns the number of cells in a laneFilter.
func (m *model) acrossCells(targets int) int {
	return m.momentsLen(targets) + (3+m.terms[0].size)*m.states + 1
}

// stepProducts returns about how many products the program has for a step.
func (m *model) stepProducts(targets int) int {
	return m.states * (m.terms[0].size + 1) * (m.states + targets + 1)
}

// stepTimeAcross is method.stepTime for a row of a stretch.
func (m *model) stepTimeAcross() float64 {
	transitions := 5 * float64(len(m.factors))
	if m.isPair() {
		return transitions + 1
	}
	return transitions + 0.17*float64(m.stepProducts(1))
}

// isPair reports whether the model is one term of two states, as simd.Kalman takes.
func (m *model) isPair() bool { return m.states == 2 && m.shape() == 2 }

// reset puts every lane at the prior of the block's model.
func (l *laneFilter) reset(b *block) {
	m := b.model
	l.cells = resize(l.cells, m.acrossCells(len(b.y)))
	clear(l.cells)
	free := l.cells
	l.moments, l.probe = cut(&free, len(b.carry)), cut(&free, m.states)
	l.cross, l.gain, l.moved = cut(&free, m.states), cut(&free, m.states), cut(&free, m.terms[0].size*m.states)
	l.time = &free[0]
	for i, variance := range m.variances {
		scale(l.moments[m.states+lower(i, i)][:], ones[:], variance)
		// These weights have no pattern, so the probe has a share in every mode.
		scale(l.probe[i][:], ones[:], math.Sqrt(variance)*(2+math.Sin(float64(1+i*i))))
	}
}

// get sets dst to the moments of a lane.
func (l *laneFilter) get(dst []float64, lane int) {
	for i := range dst {
		dst[i] = l.moments[i][lane]
	}
}

// lostBits returns how many bits the probe, summed over the lanes, lies under the prior's standard deviation.
func (l *laneFilter) lostBits(m *model) float64 {
	total := 0.0
	for i, variance := range m.variances {
		sum := 0.0
		for lane, v := range &l.probe[i] {
			sum, l.probe[i][lane] = sum+math.Abs(v), flush(v)
		}
		if sum != 0 {
			total += sum / math.Sqrt(variance)
		}
	}
	return -math.Log2(total)
}

// across returns the part of a track that holds one step of every stretch.
func (t *track) across(step int) *cell { return (*cell)(t[step*simd.Width:]) }

// write makes the program, which is tied to the storage of b. The steps are those of
// method.filter. Nothing reads the innovations of the probe, so they go to a track of the smoother.
func (l *laneFilter) write(b *block, withProbe bool) {
	m := b.model
	b.q = resize(b.q, m.qTracks)
	l.program.Reset()
	if l.pair.Targets = l.pair.Targets[:0]; m.isPair() {
		l.writePair(b, withProbe)
		return
	}
	for step := range stepsAcross {
		l.moveMatrix(b, step)
		l.updateMatrix(b, step)
		for target := range b.y {
			l.filterVector(b, step, l.moments[m.vectorAt(target):], b.y[target].across(step), b.innovation[target].across(step))
		}
		if withProbe {
			l.filterVector(b, step, l.probe, zeros.across(step), b.inverse.across(step))
		}
	}
}

// writePair is write for a model that isPair.
func (l *laneFilter) writePair(b *block, withProbe bool) {
	m, k := b.model, &l.pair
	steps := func(t *track) *simd.Steps { return (*simd.Steps)(t[:]) }
	k.Noise, k.Precision = steps(&b.noise), steps(&b.precision)
	for i := range k.A {
		k.A[i] = steps(&b.a[m.terms[0].aAt+i])
	}
	for i := range k.Q {
		k.Q[i], k.P[i] = steps(&b.q[i]), &l.moments[m.states+i]
	}
	add := func(y, innovation *track, mean []cell) {
		k.Targets = append(k.Targets, simd.KalmanTarget{Y: steps(y), Innovation: steps(innovation), Mean: [2]*cell{&mean[0], &mean[1]}})
	}
	for target := range b.y {
		add(&b.y[target], &b.innovation[target], l.moments[m.vectorAt(target):])
	}
	if withProbe {
		add(&zeros, &b.inverse, l.probe)
	}
}

// run takes the stretches through the steps of their block.
func (l *laneFilter) run() {
	if len(l.pair.Targets) > 0 {
		l.pair.Run()
	} else {
		l.program.Run()
	}
}

// moveRow writes dst = start + Σ Aᵢⱼ·x(j), for row i of a term's A.
func (l *laneFilter) moveRow(dst, start *cell, b *block, step int, t *term, i int, x func(j int) *cell) {
	for j := range t.size {
		l.program.Product(b.a[t.aAt+i*t.size+j].across(step), x(j))
	}
	l.program.Add(dst, start)
}

// observe writes the products of h·x.
func (l *laneFilter) observe(b *block, step int, x func(i int) *cell) {
	for _, h := range b.model.heads {
		l.program.Product(b.h[h.track].across(step), x(h.state))
	}
}

// moveMatrix writes P ← A·P·Aᵀ + Q, for the rows of one copy of a term at a time.
func (l *laneFilter) moveMatrix(b *block, step int) {
	m, p := b.model, l.moments[b.model.states:]
	for t, at := range m.copies {
		for i := range t.size {
			for j := range at + t.size {
				l.moveRow(&l.moved[i*m.states+j], nil, b, step, t, i, func(k int) *cell { return &p[lower(at+k, j)] })
			}
		}
		for u, from := range m.copies {
			for i := range t.size {
				for j := range min(u.size, at+i+1-from) {
					var start *cell
					if from == at {
						start = b.q[t.qAt+lower(i, j)].across(step)
					}
					l.moveRow(&p[lower(at+i, from+j)], start, b, step, u, j, func(k int) *cell { return &l.moved[i*m.states+from+k] })
				}
			}
		}
	}
}

// updateMatrix writes the precision, the gain, and P ← P − K·S·Kᵀ.
func (l *laneFilter) updateMatrix(b *block, step int) {
	m, p, code := b.model, l.moments[b.model.states:], &l.program
	noise, precision := b.noise.across(step), b.precision.across(step)
	// If f is the first state, P·h is the first column of P. That becomes K·noise, with no subtraction.
	direct := len(m.heads) == 1 && len(m.loadings) == 0
	cross := func(i int) *cell {
		if direct {
			return &p[lower(i, 0)]
		}
		return &l.cross[i]
	}
	for i := 0; !direct && i < m.states; i++ {
		l.observe(b, step, func(j int) *cell { return &p[lower(i, j)] })
		code.Add(cross(i), nil)
	}
	l.observe(b, step, cross)
	code.Invert(precision, noise)
	for i := range m.states {
		code.Product(cross(i), precision)
		code.Add(&l.gain[i], nil)
	}
	for j := m.states - 1; j >= 0; j-- {
		for i := j; i < m.states; i++ {
			if direct && j == 0 {
				code.Product(&l.gain[i], noise)
				code.Add(cross(i), nil)
			} else {
				code.Product(&l.gain[i], cross(j))
				code.Subtract(&p[lower(i, j)], &p[lower(i, j)])
			}
		}
	}
}

// filterVector writes m ← A·m, the innovation, and m ← m + K·innovation.
func (l *laneFilter) filterVector(b *block, step int, mean []cell, y, innovation *cell) {
	for t, at := range b.model.copies {
		for i := range t.size {
			l.moveRow(&l.moved[at+i], nil, b, step, t, i, func(j int) *cell { return &mean[at+j] })
		}
	}
	l.observe(b, step, func(i int) *cell { return &l.moved[i] })
	l.program.Subtract(innovation, y)
	for i := range b.model.states {
		l.program.Product(&l.gain[i], innovation)
		l.program.Add(&mean[i], &l.moved[i])
	}
}
