package statespace

// The routines for any size unpack a moment into a square, whose rows hold a
// value for each state: the matrix, then the vector as a further row. Of the
// matrix, only the terms' blocks on and below the diagonal count.
//
// A is a product of commuting matrices, one for each factor, and each of those
// mixes the states in groups of at most three. So X ← A·X·Aᵀ can be done in
// place, a few values at a time, with a factor's A in registers.

// A sweep is a run of groups in a square. The values of a group lie gap apart,
// and the groups step apart.
type sweep struct{ first, gap, step, count int }

// planSweeps lists for each factor the groups that it mixes: none for a constant.
func (m *model) planSweeps() {
	d := m.states
	for _, t := range m.terms {
		gap := t.size
		for k := range t.factors {
			f, first := &t.factors[k], len(m.sweeps)
			gap /= f.states
			for i := range t.size {
				if at := t.at + i; i/gap%f.states == 0 && f.rate > 0 {
					rows := sweep{first: at * d, gap: gap * d, step: 1, count: t.at + t.size}
					columns := sweep{first: t.at*d + at, gap: gap, step: d, count: d + 1 - t.at}
					m.sweeps = append(m.sweeps, rows, columns)
				}
			}
			f.sweeps = m.sweeps[first:]
		}
	}
}

func (b *block) unpack(moment []float64) {
	d := b.model.states
	copy(b.square[d*d:], moment[:d])
	for i := range d {
		for j := range d {
			b.square[i*d+j] = moment[d+lower(i, j)]
		}
	}
}

func (b *block) pack(moment []float64) {
	d := b.model.states
	copy(moment, b.square[d*d:])
	for i := range d {
		copy(moment[d+triangle(i):], b.square[i*d:][:i+1])
	}
}

// move takes the (x, X) in the square to (A·x, A·X·Aᵀ) with the A of step i,
// or with its transpose.
func (b *block) move(i int, transpose bool) {
	for k := range b.model.terms {
		factors := b.model.terms[k].factors
		for j := range factors {
			switch f := &factors[j]; f.states {
			case 1:
				mix1(b.square, f.sweeps, b.a[f.aAt][i])
			case 2:
				mix2(b.square, f.sweeps, (*[4]track)(b.a[f.aAt:]), i, transpose)
			default:
				mix3(b.square, f.sweeps, (*[9]track)(b.a[f.aAt:]), i, transpose)
			}
		}
	}
}

func mix1(x []float64, sweeps []sweep, a float64) {
	for _, s := range sweeps {
		for j := range s.count {
			x[s.first+j*s.step] *= a
		}
	}
}

func mix2(x []float64, sweeps []sweep, a *[4]track, i int, transpose bool) {
	a00, a01, a10, a11 := a[0][i], a[1][i], a[2][i], a[3][i]
	if transpose {
		a01, a10 = a10, a01
	}
	for _, s := range sweeps {
		for j, end := s.first, s.first+s.count*s.step; j < end; j += s.step {
			u, v := x[j], x[j+s.gap]
			x[j], x[j+s.gap] = a00*u+a01*v, a10*u+a11*v
		}
	}
}

func mix3(x []float64, sweeps []sweep, a *[9]track, i int, transpose bool) {
	a00, a01, a02 := a[0][i], a[1][i], a[2][i]
	a10, a11, a12 := a[3][i], a[4][i], a[5][i]
	a20, a21, a22 := a[6][i], a[7][i], a[8][i]
	if transpose {
		a01, a10, a02, a20, a12, a21 = a10, a01, a20, a02, a21, a12
	}
	for _, s := range sweeps {
		for j, end := s.first, s.first+s.count*s.step; j < end; j += s.step {
			u, v, w := x[j], x[j+s.gap], x[j+2*s.gap]
			x[j], x[j+s.gap], x[j+2*s.gap] = a00*u+a01*v+a02*w, a10*u+a11*v+a12*w, a20*u+a21*v+a22*w
		}
	}
}
