package eval

import (
	"math"
	"slices"

	"github.com/krige/krige/linalg/simd"
)

// nugget is its variance where two points are the same place, and 0 elsewhere.
// Its features are its inputs, with any longitude in one spelling.
type nugget struct {
	constant // whose derivatives are also the nugget's
	gathered
	layout *Layout   // which learns of spheres until the last leaf is compiled
	scales []float64 // the largest there is, for each input
}

// NewNugget makes the formula that tells whether two points are equal.
func NewNugget(n *Node, features *Layout) Formula {
	f := &nugget{
		constant: constant{n}, layout: features,
		scales: slices.Repeat([]float64{math.MaxFloat64}, len(n.Inputs)),
	}
	f.gathered = gathered{n.Inputs, features.reserve(len(n.Inputs), f)}
	return f
}

func (f *nugget) makeFeatures(p *Points, from int) {
	f.gathered.makeFeatures(p, from)
	for _, place := range f.layout.spheres {
		d, seesLatitude := slices.Index(f.inputs, place[0]), slices.Contains(f.inputs, place[1])
		for i := from; i < p.count && d >= 0; i++ {
			row := p.row(i)
			if row[f.first+d] = wrapLongitude(row[place[0]]); seesLatitude && math.Abs(row[place[1]]) == 90 {
				row[f.first+d] = 0
			}
		}
	}
}

func (f *nugget) forward(w *Workspace, k, _ []float64) {
	// The least difference of two float64, times the largest, squares to 2⁻¹⁰⁰.
	const apart = 0x1p-110
	simd.SqDist(k, w.pairs(f.first), f.scales)
	simd.Clamp(k, k, 0, apart)
	simd.Affine(k, k, -1/apart, 1)
	simd.Affine(k, k, f.node.variance, 0)
}
