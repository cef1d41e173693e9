package statespace

// filter runs the Kalman filter over the block, from the moment in the first
// column of filtered. A step is
//
//	m ← A·m                    P ← A·P·Aᵀ + Q
//	S = hᵀP·h + noise          K = P·h/S
//	m ← m + K·(y − h·m)        P ← P − K·S·Kᵀ
func (b *block) filter() {
	switch b.model.unrolled() {
	case 1:
		b.filter1()
	case 2:
		b.filter2()
	case 3:
		b.filter3()
	default:
		b.filterAny()
	}
}

// smooth takes carry from (r, N) after step hi−1 to that before step lo, using
// what filter has left. With T = I − K·hᵀ, a step is
//
//	r ← Tᵀr + h·innovation/S        N ← TᵀN·T + h·hᵀ/S
//	r ← Aᵀr                         N ← AᵀN·A
func (b *block) smooth(lo, hi int) {
	switch b.model.unrolled() {
	case 1:
		b.smooth1(lo, hi)
	case 2:
		b.smooth2(lo, hi)
	case 3:
		b.smooth3(lo, hi)
	default:
		b.smoothAny(lo, hi)
	}
}

// unrolled returns the size of the unrolled routines that suit m, or 0.
func (m *model) unrolled() int {
	if len(m.terms) > 1 || m.states > 3 {
		return 0
	}
	return m.states
}

// The routines for any size unpack a moment into square, whose rows hold
// states+1 values: the matrix, with the vector as a further row.

func (b *block) filterAny() {
	d, terms := b.model.states, b.model.terms
	stride := d + 1
	p, mean, cross := b.square, b.square[d*stride:][:d], b.u
	getColumn(b.other[:len(b.filtered)], b.filtered, 0)
	b.unpack(b.other)
	for i := range b.steps {
		b.move(i, false)
		clear(cross)
		for k := range terms {
			t := &terms[k]
			q := b.q[t.qAt:]
			for r := range t.size {
				row := p[(t.at+r)*stride+t.at:][:r+1]
				for c := range row {
					row[c] += q[c][i]
				}
				q = q[r+1:]
			}
			for r := range t.at {
				cross[r] += p[t.at*stride+r]
			}
			for r := t.at; r < d; r++ {
				cross[r] += p[r*stride+t.at]
			}
		}
		var precision, innovation float64
		if noise := b.noise[i]; noise != unobserved {
			precision, innovation = 1/(b.model.observe(cross)+noise), b.y[i]-b.model.observe(mean)
		}
		b.precision[i], b.innovation[i] = precision, innovation
		out := b.filtered[d:]
		for r, u := range cross {
			gain := u * precision
			mean[r] += gain * innovation
			b.gain[r][i], b.filtered[r][i+1] = gain, mean[r]
			row := p[r*stride:][:r+1]
			for c := range row {
				v := row[c] - gain*cross[c]
				row[c], p[c*stride+r], out[c][i+1] = v, v, v
			}
			out = out[r+1:]
		}
	}
}

func (b *block) smoothAny(lo, hi int) {
	d, terms := b.model.states, b.model.terms
	stride := d + 1
	n, r, gain, kn := b.square, b.square[d*stride:][:d], b.u, b.v
	b.unpack(b.carry)
	for i := hi - 1; i >= lo; i-- {
		getColumn(gain, b.gain, i)
		precision := b.precision[i]
		weight, inverse := precision*b.innovation[i]-dot(gain, r), precision

		// N·T is rounded before Tᵀ meets it. Multiplied out, TᵀN·T would cancel
		// where the noise is small and the state still vague.
		clear(kn)
		for j, k := range gain {
			row := n[j*stride:][:d]
			nk := dot(row, gain)
			inverse += k * nk
			for t := range terms {
				row[terms[t].at] -= nk
			}
			for c, v := range row {
				kn[c] += k * v
			}
		}
		for t := range terms {
			kn[terms[t].at] -= precision
		}
		for t := range terms {
			r[terms[t].at] += weight
			row := n[terms[t].at*stride:][:d]
			for c, v := range kn {
				row[c] -= v
			}
		}
		b.weight[i], b.inverse[i] = weight, inverse

		out := b.adjoint[d:]
		for j := range d {
			b.adjoint[j][i] = r[j]
			row := n[j*stride:][:j+1]
			for c := range row {
				v := (row[c] + n[c*stride+j]) / 2
				row[c], n[c*stride+j], out[c][i] = v, v, v
			}
			out = out[j+1:]
		}
		b.move(i, true)
	}
	copy(b.carry, r)
	for j := range d {
		copy(b.carry[d+triangle(j):], n[j*stride:][:j+1])
	}
}

func (b *block) unpack(moment []float64) {
	d := b.model.states
	copy(b.square[d*(d+1):], moment[:d])
	for i := range d {
		for j := range d {
			b.square[i*(d+1)+j] = moment[d+lower(i, j)]
		}
	}
}

// move takes the (x, X) in square to (A·x, A·X·Aᵀ) with the A of step i, or
// with its transpose.
func (b *block) move(i int, transpose bool) {
	d := b.model.states
	b.apply(b.other, b.square, d+1, i, transpose)
	b.apply(b.square, b.other, d, i, transpose)
	for j := range d {
		b.square[d*(d+1)+j] = b.other[j*(d+1)+d]
	}
}

// apply sets column j of dst to A times row j of src, for j < count, with the
// A of step i or its transpose. Rows hold states+1 values.
func (b *block) apply(dst, src []float64, count, i int, transpose bool) {
	stride := b.model.states + 1
	for k := range b.model.terms {
		t := &b.model.terms[k]
		a, src, dst := b.a[t.aAt:], src[t.at:], dst[t.at*stride:]
		down, across := t.size, 1
		if transpose {
			down, across = across, down
		}
		// Rows of A go two at a time, and stay in registers if they are short.
		for r := 0; r < t.size; r += 2 {
			s := min(r+1, t.size-1)
			upper, under := dst[r*stride:][:count], dst[s*stride:][:count]
			e, f := a[r*down:], a[s*down:]
			switch t.size {
			case 1:
				e0 := e[0][i]
				for j := range upper {
					upper[j] = e0 * src[j*stride]
				}
			case 2:
				e0, e1, f0, f1 := e[0][i], e[across][i], f[0][i], f[across][i]
				for j := range upper {
					x := (*[2]float64)(src[j*stride:])
					upper[j], under[j] = e0*x[0]+e1*x[1], f0*x[0]+f1*x[1]
				}
			case 3:
				e0, e1, e2 := e[0][i], e[across][i], e[2*across][i]
				f0, f1, f2 := f[0][i], f[across][i], f[2*across][i]
				for j := range upper {
					x := (*[3]float64)(src[j*stride:])
					upper[j], under[j] = e0*x[0]+e1*x[1]+e2*x[2], f0*x[0]+f1*x[1]+f2*x[2]
				}
			default:
				for j := range upper {
					var g, h float64
					for c, x := range src[j*stride:][:t.size] {
						g, h = g+e[c*across][i]*x, h+f[c*across][i]*x
					}
					upper[j], under[j] = g, h
				}
			}
		}
	}
}

// dot is quicker than simd.Dot on vectors as short as the state.
func dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}
