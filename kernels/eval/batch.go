package eval

import (
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A Batch is 8 sets of equally many points, one set to a vector lane. Its kernel
// matrices are laid out as [simd.BatchLen] describes. The zero value is ready
// for Gather.
type Batch struct {
	points  *Points
	members []int32
	panels  []float64 // member by member, a line per feature
	tape    []float64 // strip by strip: the kernel's values, then its formula's tape

	row, col int // of the first line of the current strip
}

// Gather makes point members[8m+c] of p member m of set c. It keeps p and members.
func (b *Batch) Gather(p *Points, members []int32) {
	width := p.width
	b.points, b.members, b.panels = p, members, packed.Resize(b.panels, len(members)*width)
	for m := 0; m < len(members); m += simd.Lanes {
		lanes := (*[simd.Lanes]int32)(members[m:])
		for f := range width {
			line, feature := (*[simd.Lanes]float64)(b.panels[m*width+simd.Lanes*f:]), p.rows[f:]
			for c, i := range lanes {
				line[c] = feature[int(i)*width]
			}
		}
	}
}

// BatchBytes returns the most memory that a Batch takes for sets of n points.
func (e *Evaluator) BatchBytes(n int) float64 {
	return 8 * (float64(simd.BatchLen(n))*float64(1+e.root.formula.tapeLen()) + float64(simd.Lanes*n*e.features.width))
}

// Matrices sets dst to the kernel matrices of b. With record set, b keeps what
// ContractMatrices needs.
func (e *Evaluator) Matrices(w *Workspace, dst []float64, b *Batch, record bool) {
	if record = record && e.root.learns; record {
		b.tape = packed.Resize(b.tape, len(dst)*(1+e.root.formula.tapeLen()))
	}
	w.byInput = false
	for at := 0; at < len(dst); at += stripLen {
		w.within(b, at)
		out := strip(dst, at)
		if !record {
			e.root.formula.forward(w, out, nil)
			continue
		}
		k, tape := e.recorded(b, at, len(out))
		e.root.formula.forward(w, k, tape)
		copy(out, k)
	}
}

// ContractMatrices is Contract for weights on the lower triangles of the matrices
// that b has recorded. It uses up the record.
func (e *Evaluator) ContractMatrices(w *Workspace, grad, weights []float64, b *Batch) {
	w.grad, w.byInput, w.reverse = grad, false, Formula.backward
	for at := 0; at < len(weights) && e.root.learns; at += stripLen {
		w.within(b, at)
		part := strip(weights, at)
		k, tape := e.recorded(b, at, len(part))
		e.root.formula.backward(w, part, k, tape)
	}
}

// recorded returns the values and the tape of the strip of n pairs that starts at a place.
func (e *Evaluator) recorded(b *Batch, at, n int) (k, tape []float64) {
	strips := 1 + e.root.formula.tapeLen()
	both := b.tape[at*strips:][:n*strips]
	return both[:n], both[n:]
}

// within moves to the strip of b that starts at a place. Strips are taken in order.
func (w *Workspace) within(b *Batch, at int) {
	if w.batch = b; at == 0 {
		b.row, b.col = 0, 0
	} else {
		b.row, b.col = b.element(stripLen / simd.Lanes)
	}
}

// element returns the row and column of a line of the current strip.
func (b *Batch) element(line int) (row, col int) {
	for row, col = b.row, b.col+line; col > row; row++ {
		col -= row + 1
	}
	return row, col
}

// pairs is [Workspace.mixedPairs] for a strip of b.
func (b *Batch) pairs(ofA, ofB int) simd.Pairs {
	return simd.Pairs{
		A: b.panels[simd.Lanes*ofA:], B: b.panels[simd.Lanes*ofB:], BStep: simd.Lanes * b.points.width,
		Batch: true, Row: b.row, Col: b.col,
	}
}

// pair is [Workspace.pair] for a strip of b.
func (b *Batch) pair(c int) (first, second []float64) {
	row, col := b.element(c / simd.Lanes)
	lane := b.members[c%simd.Lanes:]
	return b.points.row(int(lane[simd.Lanes*row])), b.points.row(int(lane[simd.Lanes*col]))
}
