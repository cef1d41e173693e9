package statespace

import "github.com/krige/krige/linalg/packed"

// The routines here serve a sum of many terms of at most two states each, such
// as oscillators. They cut P and N into cells of 2×2, one for each two terms,
// so that the work on a cell is straight code. A term of one state gets a
// second that is always zero.

// A duo is a vector of two values, and a quad a matrix of two by two.
type (
	duo  struct{ e0, e1 float64 }
	quad struct{ e00, e01, e10, e11 float64 }
)

func (x duo) plus(y duo) duo       { return duo{x.e0 + y.e0, x.e1 + y.e1} }
func (x duo) minus(y duo) duo      { return duo{x.e0 - y.e0, x.e1 - y.e1} }
func (x duo) scaled(c float64) duo { return duo{c * x.e0, c * x.e1} }
func (x duo) dot(y duo) float64    { return x.e0*y.e0 + x.e1*y.e1 }

func (m quad) transposed() quad { return quad{m.e00, m.e10, m.e01, m.e11} }
func (m quad) firstRow() duo    { return duo{m.e00, m.e01} }
func (m quad) firstColumn() duo { return duo{m.e00, m.e10} }
func (m quad) apply(x duo) duo  { return duo{m.e00*x.e0 + m.e01*x.e1, m.e10*x.e0 + m.e11*x.e1} }

func (m quad) times(o quad) quad {
	return quad{m.e00*o.e00 + m.e01*o.e10, m.e00*o.e01 + m.e01*o.e11, m.e10*o.e00 + m.e11*o.e10, m.e10*o.e01 + m.e11*o.e11}
}

// lessOuter returns m − x·yᵀ.
func (m quad) lessOuter(x, y duo) quad {
	return quad{m.e00 - x.e0*y.e0, m.e01 - x.e0*y.e1, m.e10 - x.e1*y.e0, m.e11 - x.e1*y.e1}
}

// A duoTrack and a quadTrack point to the tracks of each element.
type (
	duoTrack  [2]*track
	quadTrack [4]*track
)

func (t *duoTrack) at(i int) duo     { return duo{t[0][i], t[1][i]} }
func (t *duoTrack) set(i int, x duo) { t[0][i], t[1][i] = x.e0, x.e1 }
func (t *quadTrack) at(i int) quad   { return quad{t[0][i], t[1][i], t[2][i], t[3][i]} }
func (t *quadTrack) set(i int, m quad) {
	t[0][i], t[1][i], t[2][i], t[3][i] = m.e00, m.e01, m.e10, m.e11
}

// A pair is the states of a term, at one step and in the tracks.
type pair struct {
	a     quad    // A in the filter, Aᵀ in the smoother
	x     duo     // m or r
	gain  duo     // K
	cross duo     // P·h or N·K
	knt   float64 // the first element of KᵀN·T − h/S

	aTrack, qTrack               quadTrack
	gainTrack, filtered, adjoint duoTrack
	cells                        []cell // its row, up to the diagonal
}

// A cell is a part of P or N, likewise.
type cell struct {
	value             quad
	filtered, adjoint quadTrack
}

var paired = routines{
	filter:        func(b *block) { b.filterPairs(0) },
	filterThrough: func(b *block) { b.filterPairs(b.steps - 1) },
	filterMean:    (*block).filterMeanPairs,
	smooth:        (*block).smoothPairs,
	smoothMean:    (*block).smoothMeanPairs,
	prepare:       (*block).linkPairs,
	stepTime:      (*model).pairedTime,
}

// linkPairs points the pairs and cells at their tracks.
func (b *block) linkPairs() {
	terms, d := b.model.terms, b.model.states
	b.pairs, b.cells, b.idle = packed.Lengthen(b.pairs, len(terms)), packed.Lengthen(b.cells, triangle(len(terms))), track{}
	link := func(tracks []track, i int, exists bool) *track {
		if exists {
			return &tracks[i]
		}
		return &b.idle
	}
	for k := range terms {
		t, p := &terms[k], &b.pairs[k]
		a, q := b.termTracks(t)
		p.cells = b.cells[triangle(k):][:k+1]
		for i := range 2 {
			row, exists := t.at+i, i < t.size
			p.gainTrack[i], p.filtered[i], p.adjoint[i] = link(b.gain, row, exists), link(b.filtered, row, exists), link(b.adjoint, row, exists)
			for j := range 2 {
				p.aTrack[2*i+j], p.qTrack[2*i+j] = link(a, 2*i+j, exists && j < t.size), link(q, lower(i, j), exists && j < t.size)
				for l := range p.cells {
					c, at, exists := &p.cells[l], d+lower(row, terms[l].at+j), exists && j < terms[l].size
					c.filtered[2*i+j], c.adjoint[2*i+j] = link(b.filtered, at, exists), link(b.adjoint, at, exists)
				}
			}
		}
	}
}

// filterPairs records P only after the steps from the given one on. The tracks
// of a long sum overflow the nearest cache, so that is a large part of its time.
func (b *block) filterPairs(recorded int) {
	pairs := b.pairs
	for l := range b.cells {
		b.cells[l].value = b.cells[l].filtered.at(0)
	}
	for i := range min(b.steps, blockSteps) {
		mean, variance := 0.0, 0.0
		for k := range pairs {
			p := &pairs[k]
			a, q, own := p.aTrack.at(i), p.qTrack.at(i), &p.cells[k]
			p.a, p.x = a, a.apply(p.filtered.at(i))
			v := a.times(own.value).times(a.transposed())
			v = quad{v.e00 + q.e00, v.e10 + q.e10, v.e10 + q.e10, v.e11 + q.e11}
			own.value = v
			cross := v.firstColumn()
			for l, cells := 0, p.cells[:k]; l < len(cells); l++ {
				c, other := &cells[l], &pairs[l]
				v := a.times(c.value).times(other.a.transposed())
				c.value, cross, other.cross = v, cross.plus(v.firstColumn()), other.cross.plus(v.firstRow())
			}
			p.cross = cross
			mean += p.x.e0
		}
		for k := range pairs {
			variance += pairs[k].cross.e0
		}
		precision, innovation, _ := b.read(i, mean, variance)
		for k := range pairs {
			p := &pairs[k]
			gain := p.cross.scaled(precision)
			p.gainTrack.set(i, gain)
			p.filtered.set(i+1, p.x.plus(gain.scaled(innovation)))
			for l, cells := 0, p.cells; l < len(cells); l++ {
				c := &cells[l]
				v := c.value.lessOuter(gain, pairs[l].cross)
				if l == k {
					v.e01 = v.e10
				}
				if c.value = v; i >= recorded {
					c.filtered.set(i+1, v)
				}
			}
		}
	}
}

func (b *block) filterMeanPairs() {
	pairs := b.pairs
	for i := range min(b.steps, blockSteps) {
		innovation := b.y[i]
		for k := range pairs {
			p := &pairs[k]
			p.x = p.aTrack.at(i).apply(p.filtered.at(i))
			innovation -= p.x.e0
		}
		b.innovation[i] = innovation
		for k := range pairs {
			p := &pairs[k]
			p.filtered.set(i+1, p.x.plus(p.gainTrack.at(i).scaled(innovation)))
		}
	}
}

// spareColumn is one of adjoint that no step has. The carry passes through it.
const spareColumn = blockSteps

func (b *block) carryToPairs() {
	setColumn(b.adjoint, spareColumn, b.carry)
	for k := range b.pairs {
		b.pairs[k].x = b.pairs[k].adjoint.at(spareColumn)
	}
	for l := range b.cells {
		b.cells[l].value = b.cells[l].adjoint.at(spareColumn)
	}
}

func (b *block) carryFromPairs() {
	for k := range b.pairs {
		b.pairs[k].adjoint.set(spareColumn, b.pairs[k].x)
	}
	for l := range b.cells {
		b.cells[l].adjoint.set(spareColumn, b.cells[l].value)
	}
	getColumn(b.carry, b.adjoint, spareColumn)
}

func (b *block) smoothPairs(lo, hi int) {
	b.carryToPairs()
	for i := hi - 1; i >= lo; i-- {
		b.retreatVector(i)
		b.weighMatrix(i)
		b.retreatMatrix(i)
	}
	b.carryFromPairs()
}

func (b *block) smoothMeanPairs() {
	b.carryToPairs()
	for i := b.steps - 1; i >= 0; i-- {
		b.retreatVector(i)
	}
	b.carryFromPairs()
}

// retreatVector loads K and Aᵀ of step i, and takes r back over it.
func (b *block) retreatVector(i int) {
	pairs, weight := b.pairs, b.precision[i]*b.innovation[i]
	for k := range pairs {
		p := &pairs[k]
		p.gain = p.gainTrack.at(i)
		weight -= p.gain.dot(p.x)
	}
	b.weight[i] = weight
	for k := range pairs {
		p := &pairs[k]
		a, r := p.aTrack.at(i).transposed(), duo{p.x.e0 + weight, p.x.e1}
		p.adjoint.set(i, r)
		p.a, p.x = a, a.apply(r)
	}
}

// weighMatrix works out the products of N and K, as absorb does.
func (b *block) weighMatrix(i int) {
	pairs, precision := b.pairs, b.precision[i]
	for k := range pairs {
		p := &pairs[k]
		gain := p.gain
		nk := p.cells[k].value.apply(gain)
		for l, cells := 0, p.cells[:k]; l < len(cells); l++ {
			n, other := cells[l].value, &pairs[l]
			nk, other.cross = nk.plus(n.apply(other.gain)), other.cross.plus(n.transposed().apply(gain))
		}
		p.cross = nk
	}
	inverse := precision
	for k := range pairs {
		p := &pairs[k]
		gain, nk := p.gain, p.cross
		inverse += gain.dot(nk)
		knt := gain.dot(p.cells[k].value.firstColumn().minus(nk)) - precision
		for l, cells := 0, p.cells[:k]; l < len(cells); l++ {
			n, other := &cells[l].value, &pairs[l]
			knt += other.gain.dot(n.firstRow().minus(other.cross))
			other.knt += gain.dot(n.firstColumn().minus(nk))
		}
		p.knt = knt
	}
	b.inverse[i] = inverse
}

// retreatMatrix takes N back over step i.
func (b *block) retreatMatrix(i int) {
	pairs := b.pairs
	for k := range pairs {
		p := &pairs[k]
		a, nk, knt := p.a, p.cross, p.knt
		for l, cells := 0, p.cells; l < len(cells); l++ {
			c, other := &cells[l], &pairs[l]
			n := c.value
			n.e00 = ((n.e00 - nk.e0 - other.knt) + (n.e00 - other.cross.e0 - knt)) / 2
			n.e01, n.e10 = n.e01-other.cross.e1, n.e10-nk.e1
			c.adjoint.set(i, n)
			c.value = a.times(n).times(other.a.transposed())
		}
		own := &p.cells[k].value
		own.e01 = own.e10
	}
}
