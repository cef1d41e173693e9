package packed

import (
	"context"

	"github.com/krige/krige/linalg/simd"
)

// An Inverse is the upper triangle U = L⁻ᵀ, so that A⁻¹ = U·Uᵀ. The zero value
// is ready to use.
//
// A panel is stored only from its tile's first diagonal block on, but is viewed
// as starting at column 0, so that all panels count columns alike. The part of
// the view before that block overlaps other panels and is never touched.
type Inverse struct {
	n      int
	values []float64
	panels Panels

	t     *Triangle
	grain float64
}

// Compute sets u from t in n³/3 flops, reusing its storage.
func (u *Inverse) Compute(ctx context.Context, t *Triangle, grain float64, workers int) error {
	count := len(t.panels)
	u.panels = Resize(u.panels, count)
	total := 0
	for p := range count {
		total += u.storedLength(p)
	}
	u.values = Resize(u.values, total)
	end := 0
	for p := range count {
		end += u.storedLength(p)
		u.panels[p] = u.values[end-lanes-block*count : end-lanes]
	}
	u.n, u.t, u.grain = t.n, t, grain
	err := Run(ctx, (*inverseJob)(u), Bands(t.n), workers)
	u.t = nil
	return err
}

// storedLength returns how many values panel p takes, with a line that keeps the
// columns of neighbours in different cache sets.
func (u *Inverse) storedLength(p int) int { return block*(len(u.panels)-tileStart(p)) + lanes }

func tileStart(panel int) int { return panel - panel%simd.TilePanels }

// An inverseJob has a task for each band, which it solves from the identity.
type inverseJob Inverse

func (u *inverseJob) Do(_, task int) error {
	a := bandOf(u.panels, u.n, task, true)
	for p, panel := range a.panels {
		p += a.first
		clear(panel[block*tileStart(p):])
		for i := range lanes {
			panel[block*p+(lanes+1)*i] = 1
		}
	}
	u.t.solveBand(&a, u.grain)
	return nil
}

// Diagonal sets dst to the diagonal of A⁻¹.
func (u *Inverse) Diagonal(dst []float64) {
	for p, panel := range u.panels {
		var sums [lanes]float64
		simd.DotLanes(sums[:], panel[block*p:], panel[block*p:])
		copy(dst[lanes*p:u.n], sums[:])
	}
}

// Invert sets dst to the inverse of the matrix that t factorises.
func (t *Triangle) Invert(dst *Matrix) {
	if t.n <= smallOrder {
		t.invertInPlace(dst)
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	workers := Workers(ExtendFlops(0, t.n))
	_ = w.inverse.Compute(context.Background(), t, Grain(1/t.largestPivot()), workers) // only a context can fail it
	w.dst = *dst
	w.run((*squareJob)(w), Bands(t.n), workers)
	dst.mirror()
}

// invertInPlace solves for the identity, and makes the result symmetric.
func (t *Triangle) invertInPlace(dst *Matrix) {
	for i := range t.n {
		row := dst.from(i, 0)[:t.n]
		clear(row)
		row[i] = 1
	}
	t.applyInPlace(dst, Forward|Back)
	for i := range t.n {
		for j, v := range dst.from(i, 0)[:i] {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}

// A squareJob has a task for each band of the lower triangle of U·Uᵀ.
type squareJob workspace

func (w *squareJob) Do(worker, task int) error {
	const tileRows = lanes * simd.TilePanels // the panels of a tile lie evenly apart
	s, u := &w.slices[worker], &w.inverse
	first, end := task*BandRows, min((task+1)*BandRows, u.n)
	s.call.CStride, s.call.AStride, s.call.AStep, s.call.BStride = w.dst.Stride, 1, lanes, lanes
	for k := first; k < u.n; k += sliceSize {
		s.call.Add = k > first
		for j := 0; j < end; j += tileRows {
			s.cols, s.call.BStep = min(tileRows, u.n-j), u.storedLength(j/lanes)
			tile, last := u.panels[j/lanes], u.panels[(j+s.cols-1)/lanes]
			for i := max(first, j); i < end; i += halfPanel {
				from, rows := max(k, i), min(halfPanel, end-i) // row i of U is zero before column i
				s.call.Depth, s.lines, s.edge = min(k+sliceSize, u.n)-from, tile[lanes*from:cap(tile)], last[lanes*from:]
				s.multiply(w.dst.from(i, j), u.panels[i/lanes][lanes*from+i%lanes:], rows, 0, min(i+rows-j, s.cols))
			}
		}
	}
	return nil
}
