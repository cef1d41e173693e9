package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
)

// A space is the box that descents move in, and what its axes mean.
type space struct {
	data     *Data
	root     *eval.Node
	axes     []axis
	vector   *param.Vector
	terms    []*term
	ellipses []ellipse
	noises   []int     // the axes of the noise variances
	usual    []float64 // the coordinates of the usual start

	degree     int     // the highest of any term
	leverage   float64 // of the inputs of such terms
	bars       float64 // the least variance that error bars give a row, as a share of y's
	negligible float64 // the coordinate of a variance that is next to nothing
}

// An ellipse holds the axes of a rotated kernel whose angle and two lengths are all learned.
type ellipse struct{ first, second, angle int }

func newSpace(p *Problem) *space {
	d := p.Data
	s := &space{data: d, root: p.Kernel.Root(), negligible: math.Log(100 * d.floor())}
	names := p.Kernel.Names()
	for i, parameter := range p.Kernel.Free() {
		s.axes = append(s.axes, d.kernelAxis(parameter, names[i], p.Effort))
		if a := &s.axes[i]; a.Kind == param.Period && p.MinRepeats > 0 {
			a.Hi = max(a.Unit/p.MinRepeats, a.Lo)
			a.Usual = min(a.Usual, a.Hi)
		}
		if parameter.Kind != eval.KindAngle {
			continue
		}
		if lengths := parametersOf(parameter.Node, eval.KindLength); len(lengths) == 2 && lengths[0].Index >= 0 {
			s.ellipses = append(s.ellipses, ellipse{lengths[0].Index, lengths[1].Index, i})
		}
	}
	for _, a := range d.noiseAxes(p.Noise) {
		if a.Kind == param.NoiseVariance {
			s.noises = append(s.noises, len(s.axes))
		}
		s.axes = append(s.axes, a)
	}
	if len(d.yErr) > 0 {
		least := slices.Min(d.yErr)
		s.bars = representable(least * least / d.variance)
	}
	s.collectTerms(s.root, nil)
	for i := range s.axes {
		if a := &s.axes[i]; a.isPeriod() {
			a.setPartner(s.damping(a.parameter))
		}
	}
	s.shareVariance(s.root, d.meanSquare)
	s.stagger()
	s.markSlow()
	s.boundVariances()
	s.applyUserChoices(p)

	values := make([]param.Value, len(s.axes))
	for i := range s.axes {
		values[i] = s.axes[i].Value
	}
	s.vector = param.NewVector(values, p.Priors)
	s.usual = s.point(func(i int) float64 { return s.axes[i].Usual })
	return s
}

// applyUserChoices gives each axis the user's range, or else widens its bounds to hold every start.
func (s *space) applyUserChoices(p *Problem) {
	free := len(p.Kernel.Free())
	for i := range s.axes {
		a := &s.axes[i]
		if i >= free {
			if lo, hi, ok := p.Noise[i-free].Given.Bounds(); ok {
				a.setRange(lo, hi)
			}
		} else if a.parameter.HasRange {
			a.setRange(a.parameter.Lo, a.parameter.Hi)
		}
		a.widenFor(a.start)
		for _, start := range p.Starts {
			a.widenFor(start[i])
		}
		a.keepInRange()
	}
}

// point returns the coordinates of the values that value gives for each axis. NaN
// stands for the usual start.
func (s *space) point(value func(axis int) float64) []float64 {
	z := make([]float64, len(s.axes))
	for i := range z {
		if v := value(i); !math.IsNaN(v) {
			z[i] = s.axes[i].Coordinate(v)
		} else if s.usual != nil {
			z[i] = s.usual[i]
		}
	}
	return z
}

// siblings returns the axes of a kind in a's leaf that apply to a's first input.
func (s *space) siblings(a *axis, kind eval.Kind) (axes []int) {
	for _, p := range parametersOf(a.leaf(), kind) {
		if p.Index >= 0 && slices.Contains(p.Inputs, a.parameter.Inputs[0]) {
			axes = append(axes, p.Index)
		}
	}
	return axes
}

// handicap returns what a point's log likelihood must make up for its short
// periods, of which there are more to choose from.
func (s *space) handicap(z []float64) (sum float64) {
	for i := range s.axes {
		if a := &s.axes[i]; a.Kind == param.Period {
			sum += handicap(a.Cycles(a.At(z[i])))
		}
	}
	return sum
}

// normalizeAngles wraps each angle into its bounds. Since swapping the lengths of an
// ellipse and turning it by 90° changes nothing, it puts the longer one first.
func (s *space) normalizeAngles(z []float64) {
	for _, e := range s.ellipses {
		first, second := &s.axes[e.first], &s.axes[e.second]
		if z[e.first] < z[e.second] && !s.axes[e.angle].Ranged && first.Lo == second.Lo && first.Hi == second.Hi {
			z[e.first], z[e.second], z[e.angle] = z[e.second], z[e.first], z[e.angle]+math.Pi/2
		}
	}
	for i := range z {
		if period := s.vector.Cyclic(i); period > 0 {
			z[i] = math.Remainder(z[i], period)
		}
	}
}

// longestDistinct is the coordinate of a length of 100 spans. Longer ones all act alike.
const longestDistinct = 2 * math.Ln10

// distance returns the greatest difference between two points along any axis.
// Lengths far past the span, and variances next to nothing, are all alike.
func (s *space) distance(u, v []float64) (most float64) {
	if len(s.ellipses) > 0 {
		u, v = slices.Clone(u), slices.Clone(v)
		s.normalizeAngles(u)
		s.normalizeAngles(v)
	}
	for i := range s.axes {
		a, b := u[i], v[i]
		switch s.axes[i].Kind {
		case param.Length:
			a, b = min(a, longestDistinct), min(b, longestDistinct)
		case param.Variance:
			a, b = max(a, s.negligible), max(b, s.negligible)
		case param.NoiseVariance:
			a, b = math.Log(math.Exp(a)+s.bars), math.Log(math.Exp(b)+s.bars)
		case param.Angle:
			a, b = math.Remainder(a-b, math.Pi), 0
		}
		most = max(most, math.Abs(a-b))
	}
	return most
}

// noiseLevel returns the mean coordinate of the noise variances, of which there is at least one.
func (s *space) noiseLevel(z []float64) (mean float64) {
	for _, i := range s.noises {
		mean += z[i] / float64(len(s.noises))
	}
	return mean
}
