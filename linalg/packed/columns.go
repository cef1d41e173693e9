package packed

import "github.com/krige/krige/linalg/simd"

// A Step is what a factor does to each column x of a matrix.
type Step uint8

// The steps. The first two may be combined, for x ← A⁻¹x.
const (
	Forward  Step = 1 << iota // x ← L⁻¹x
	Back                      // x ← L⁻ᵀx
	Multiply                  // x ← Lx
)

// smallOrder is the largest order at which packing, padding and fetching a
// workspace would take longer than the arithmetic.
const smallOrder = 12

// Apply takes each column of b through a step.
func (t *Triangle) Apply(b *Matrix, step Step) {
	if t.n <= smallOrder {
		t.applyInPlace(b, step)
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	if b.Cols == 1 {
		w.vector = Resize(w.vector, simd.Pad(t.n))
		clear(w.vector[t.n:])
		t.applyToVector(b, step, w.vector)
		return
	}
	workers := Workers(float64(t.n) * float64(t.n) * float64(b.Cols))
	w.dst, w.factor, w.step, w.taskSize = *b, t, step, BandRows
	if step == Multiply { // Each task reads all of L, so they are few, and equal.
		tasks := workers * ceilDiv(b.Cols, workers*sliceSize)
		w.taskSize = simd.Pad(ceilDiv(b.Cols, tasks))
	}
	w.run((*columnJob)(w), ceilDiv(b.Cols, w.taskSize), workers)
}

// applyToVector runs along the one column of b, where a panel would be ⅞ padding.
// x is scratch whose padding is zero.
func (t *Triangle) applyToVector(b *Matrix, step Step, x []float64) {
	b.Column(x, 0)
	if step&Forward != 0 {
		t.SolveVec(x, 0, 0)
	}
	if step&Back != 0 {
		t.SolveBackVec(x)
	}
	if step == Multiply {
		t.mulVec(x)
	}
	b.setColumn(x, 0)
}

// applyInPlace works on the columns of b where they lie, two lines at a time. Only those
// that make no whole line go by way of scratch, which also stands in for a missing line.
func (t *Triangle) applyInPlace(b *Matrix, step Step) {
	if b.Cols == 1 {
		var x [2 * lanes]float64
		t.applyToVector(b, step, x[:simd.Pad(t.n)])
		return
	}
	var scratch [smallOrder * lanes]float64
	whole, data, stride, end := b.Cols&^(lanes-1), b.Data, b.Stride, lanes*t.n
	for j := whole; j < b.Cols; j++ {
		for at, from := j-whole, j; at < end; at, from = at+lanes, from+stride {
			scratch[at] = data[from]
		}
	}
	for j := 0; j < b.Cols; j += 2 * lanes {
		c := simd.Columns{N: t.n, X: scratch[:], XStride: lanes, Y: data[j:], YStride: stride}
		switch {
		case j == whole:
			var missing [smallOrder * lanes]float64
			c.Y, c.YStride = missing[:], lanes
		case j+lanes < whole:
			c.X, c.XStride = data[j+lanes:], stride
		}
		if step&Forward != 0 {
			c.Solve(t.panels)
		}
		if step&Back != 0 {
			c.SolveBack(t.panels)
		}
		if step == Multiply {
			c.Mul(t.panels)
		}
	}
	for j := whole; j < b.Cols; j++ {
		for at, to := j-whole, j; at < end; at, to = at+lanes, to+stride {
			data[to] = scratch[at]
		}
	}
}

// A columnJob has a task for each taskSize columns of dst.
type columnJob workspace

func (w *columnJob) Do(worker, task int) error {
	s, t := &w.slices[worker], w.factor
	data, stride, cols := w.dst.from(0, task*w.taskSize), w.dst.Stride, min(w.dst.Cols-task*w.taskSize, w.taskSize)
	if w.step == Multiply {
		// Few columns leave room in the cache for more rows, so L is read in longer runs.
		t.mulColumns(s, data, stride, cols, sliceSize*max(1, sliceSize/simd.Pad(w.dst.Cols)))
		return nil
	}
	// The columns become the rows of x, so a row of dst is a line of each panel.
	x := band{panels: s.buffer.Panels(cols, t.n), padding: padding(cols)}
	x.panels.setColumns(data, stride, cols, t.n)
	for _, panel := range x.panels {
		clear(panel[lanes*t.n:])
	}
	if w.step&Forward != 0 {
		t.solveBand(&x, 0)
	}
	if w.step&Back != 0 {
		t.solveBandBack(&x)
	}
	x.panels.Columns(data, stride, cols, t.n)
	return nil
}

// mulColumns multiplies a row-major matrix by L in place. A slice of its rows counts
// only for itself and the rows below, so the slices are packed from the last up.
func (t *Triangle) mulColumns(s *slice, data []float64, stride, cols, depth int) {
	s.call.CStride, s.call.AStride, s.call.AStep = stride, 1, lanes
	for k := (t.n - 1) / depth * depth; k >= 0; k -= depth {
		end := min(k+depth, t.n)
		s.set(data[k*stride:], stride, end-k, cols, false)
		for i := k; i < t.n; i += halfPanel {
			s.call.Depth, s.call.Add = min(i+halfPanel, end)-k, i >= end
			s.multiply(data[i*stride:], t.panels[i/lanes][lanes*k+i%lanes:], min(halfPanel, t.n-i), 0, cols)
		}
	}
}
