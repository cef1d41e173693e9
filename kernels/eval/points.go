package eval

import (
	"slices"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// Points holds rows of x in the form that an [Evaluator] reads. The zero value
// is ready for [Evaluator.Prepare].
//
// Each point has a list of features: its inputs, then whatever the leaves work
// out once per point, such as a sine. Copies of the last point pad the count to
// a multiple of 8, so a kernel is as finite there as on the real points.
type Points struct {
	count, width int
	rows         []float64 // point by point
	panels       []float64 // 8 points at a time, a line per feature
}

func (p *Points) row(i int) []float64 { return p.rows[i*p.width:][:p.width] }

// A Layout assigns the features of a point their places, as the formulas of a
// kernel ask for them.
type Layout struct {
	columns []Column
	width   int
	makers  []featureMaker
	limits  []limit // on the values of the inputs
	spheres [][]int // the pairs of inputs that are a longitude and a latitude
}

type featureMaker interface {
	// makeFeatures works out its features for the points from the given one on.
	makeFeatures(p *Points, from int)
}

// reserve returns the first of n new features, which maker is to fill.
func (l *Layout) reserve(n int, maker featureMaker) int {
	l.makers = append(l.makers, maker)
	l.width += n
	return l.width - n
}

// adjacent returns the first of a run of features that are the given inputs.
func (l *Layout) adjacent(inputs []int) int {
	for d, input := range inputs {
		if input != inputs[0]+d {
			return l.gather(inputs)
		}
	}
	return inputs[0]
}

func (l *Layout) gather(inputs []int) int {
	for _, maker := range l.makers {
		if g, ok := maker.(*gathered); ok && slices.Equal(g.inputs, inputs) {
			return g.first
		}
	}
	g := &gathered{inputs: inputs}
	g.first = l.reserve(len(inputs), g)
	return g.first
}

// gathered features are copies of inputs that do not stand side by side.
type gathered struct {
	inputs []int
	first  int
}

func (g *gathered) makeFeatures(p *Points, from int) {
	for i := from; i < p.count; i++ {
		row := p.row(i)
		for d, input := range g.inputs {
			row[g.first+d] = row[input]
		}
	}
}

// PointBytes returns the memory that [Points] takes for each point.
func (e *Evaluator) PointBytes() float64 { return 2 * 8 * float64(e.features.width) }

// Prepare makes p hold the rows of x, reusing its storage. The rows before
// from are taken to be there already.
func (e *Evaluator) Prepare(p *Points, x linalg.Matrix, from int) {
	width, padded := e.features.width, simd.Pad(x.Rows)
	p.count, p.width = x.Rows, width
	// The last transposition may run on for up to a block.
	p.rows = packed.Lengthen(p.rows, padded*width+simd.Lanes)[:padded*width]
	p.panels = packed.Lengthen(p.panels, padded*width+simd.Block)[:padded*width]
	if x.Stride == x.Cols && x.Cols == width {
		copy(p.rows[from*width:], x.Data[from*width:x.Rows*width])
	} else {
		for i := from; i < x.Rows; i++ {
			copy(p.row(i), x.Row(i))
		}
	}
	for _, maker := range e.features.makers {
		maker.makeFeatures(p, from)
	}
	for have := 1; x.Rows-1+have < padded; have *= 2 { // each turn doubles the copies of the last point
		last := p.rows[(x.Rows-1)*width:]
		copy(last[have*width:], last[:have*width])
	}
	for i := from &^ (simd.Lanes - 1); i < padded; i += simd.Lanes {
		if width == 1 {
			copy(p.panels[i:], p.rows[i:])
			break
		}
		// What spills into the next panel is overwritten in its turn.
		simd.Pack(p.panels[i*width:][:simd.Lanes*simd.Pad(width)], p.rows[i*width:cap(p.rows)], width)
	}
}
