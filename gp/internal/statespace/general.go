package statespace

// general holds the routines for any model. They work on the square of move.go.
var general = routines{
	filter: (*block).filterAny, filterThrough: (*block).filterAny, filterMean: (*block).filterAny,
	smooth: (*block).smoothAny, smoothMean: func(b *block) { b.smoothAny(0, b.steps) },
	stepTime: (*model).generalTime,
}

func (b *block) filterAny() {
	d := b.model.states
	getColumn(b.moment, b.filtered, 0)
	b.unpack(b.moment)
	for i := range min(b.steps, blockSteps) {
		b.move(i, false)
		clear(b.u)
		for k := range b.model.terms {
			b.addNoise(b.u, &b.model.terms[k], i)
		}
		precision, innovation, _ := b.read(i, b.model.observe(b.square[d*d:]), b.model.observe(b.u))
		b.update(b.u, precision, innovation, i)
	}
}

// addNoise adds a term's Q at step i to the P in the square, and then its
// share of P·h to cross.
func (b *block) addNoise(cross []float64, t *term, i int) {
	d, p, q := len(cross), b.square, b.q[t.qAt:]
	for r := range t.size {
		row := p[(t.at+r)*d+t.at:][:r+1]
		for c := range row {
			row[c] += q[c][i]
		}
		q = q[r+1:]
	}
	for r, v := range p[t.at*d:][:t.at] {
		cross[r] += v
	}
	for r := t.at; r < d; r++ {
		cross[r] += p[r*d+t.at]
	}
}

// update conditions the square on the reading of step i, and records it.
func (b *block) update(cross []float64, precision, innovation float64, i int) {
	d, p := len(cross), b.square
	mean, out := p[d*d:][:d], b.filtered[d:]
	for r, u := range cross {
		gain := u * precision
		mean[r] += gain * innovation
		b.gain[r][i], b.filtered[r][i+1] = gain, mean[r]
		row := p[r*d:][:r+1]
		for c := range row {
			v := row[c] - gain*cross[c]
			row[c], p[c*d+r], out[c][i+1] = v, v, v
		}
		out = out[r+1:]
	}
}

func (b *block) smoothAny(lo, hi int) {
	b.unpack(b.carry)
	for i := hi - 1; i >= lo; i-- {
		b.absorb(i)
		b.recordAdjoint(i)
		b.move(i, true)
	}
	b.pack(b.carry)
}

// absorb takes the (r, N) in the square back over the reading of step i.
func (b *block) absorb(i int) {
	d, n, terms := b.model.states, b.square, b.model.terms
	r, gain, nk := n[d*d:], b.u[:d], b.v[:d]
	getColumn(gain, b.gain, i)
	for j, k := range gain {
		row := n[j*d:][:j+1]
		sum := row[j] * k
		for c, v := range row[:j] {
			n[c*d+j] = v
			sum += v * gain[c]
			nk[c] += v * k
		}
		nk[j] = sum
	}
	precision := b.precision[i]
	weight := precision*b.innovation[i] - dot(gain, r)
	b.weight[i], b.inverse[i] = weight, precision+dot(gain, nk)

	// N·T is rounded before Tᵀ meets it. Multiplied out, TᵀN·T would cancel
	// where the noise is small and the state still vague. Only the columns that
	// h picks change in N·T, and so only there does KᵀN·T differ from N·K.
	knt := b.moment[:d]
	copy(knt, nk)
	for t := range terms {
		at, sum := terms[t].at, -precision
		for j, k := range gain {
			n[j*d+at] -= nk[j]
			sum += k * n[j*d+at]
		}
		knt[at] = sum
		r[at] += weight
	}
	for t := range terms {
		row := n[terms[t].at*d:][:d]
		for c, v := range knt {
			row[c] -= v
		}
	}
}

// recordAdjoint makes the N in the square symmetric, and records (r, N) at step i.
func (b *block) recordAdjoint(i int) {
	d, n := b.model.states, b.square
	setColumn(b.adjoint, i, n[d*d:])
	out := b.adjoint[d:]
	for j := range d {
		row := n[j*d:][:j+1]
		for c := range row {
			v := (row[c] + n[c*d+j]) / 2
			row[c], n[c*d+j], out[c][i] = v, v, v
		}
		out = out[j+1:]
	}
}
