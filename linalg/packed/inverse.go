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

	l     Panels
	grain float64
}

// Compute sets u from t in n³/3 flops, reusing its storage.
func (u *Inverse) Compute(ctx context.Context, t *Triangle, grain float64, workers int) error {
	count := len(t.panels)
	total := 0
	for p := range count {
		total += block*(count-tileStart(p)) + lanes
	}
	u.values, u.panels = Resize(u.values, total), Resize(u.panels, count)
	end := 0
	for p := range count {
		end += block*(count-tileStart(p)) + lanes
		u.panels[p] = u.values[end-lanes-block*count : end-lanes]
	}
	u.n, u.l, u.grain = t.n, t.panels, grain
	return Run(ctx, (*inverseJob)(u), Bands(t.n), workers)
}

func tileStart(panel int) int { return panel - panel%simd.TilePanels }

// An inverseJob has a task for each band, which it solves from the identity.
type inverseJob Inverse

func (u *inverseJob) Do(_, task int) error {
	a := bandOf(u.panels, task, true)
	for p, panel := range a.panels {
		p += a.first
		clear(panel[block*tileStart(p):])
		for i := range lanes {
			panel[block*p+(lanes+1)*i] = 1
		}
	}
	a.solve(u.l, u.grain)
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
