package vecchia

import (
	"math"

	"github.com/krige/krige/gp/internal/kdtree"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// blocks lets a node of the tree stand for its rows, as one observation: their
// average, weighted by precision, at their centroid. That mistakes the average of
// the function for its value there. The kernel gives the variance of this error,
// and a node qualifies if it is small beside the noise of the average.
//
// On smooth, noisy data large nodes qualify; on rough or exact data none do.
type blocks struct {
	whole  []bool        // for each node, whether it qualifies
	values linalg.Matrix // for each node that does: its centroid, then its average of each column
	noise  []float64     // the variance of the average
	bias   []float64     // a bound on the sd of the error
}

// maxBias is the most that a block's bias may be, in sds of its noise. The errors
// of nearby blocks have the same sign, and so do not average out as noise does.
const maxBias = 0.5

// mergeBlocks works out s.blocks, from the leaves up.
func (s *vecchia) mergeBlocks() {
	tree, b := s.graph.tree, &s.blocks
	nodes, width := tree.Nodes(), s.X.Cols+len(s.columns)
	*b = blocks{make([]bool, nodes), linalg.NewMatrix(nodes, width), make([]float64, nodes), make([]float64, nodes)}
	m := merger{kernel: s.Kernel, parts: linalg.NewMatrix(kdtree.LeafSize+1, width)}
	for node := nodes - 1; node >= 0; node-- {
		m.noise, m.bias = m.noise[:0], m.bias[:0]
		switch from, to := tree.Span(node); {
		case to-from <= kdtree.LeafSize:
			for position := from; position < to; position++ {
				part := m.add(s.noise[position], 0)
				copy(part, s.graph.x.Row(position))
				for j, column := range s.columns {
					part[s.X.Cols+j] = column[position]
				}
			}
		case b.whole[2*node+1] && b.whole[2*node+2]:
			for child := 2*node + 1; child <= 2*node+2; child++ {
				copy(m.add(b.noise[child], b.bias[child]), b.values.Row(child))
			}
		}
		if len(m.noise) > 0 {
			b.noise[node], b.bias[node] = m.merge(b.values.Row(node))
			b.whole[node] = b.noise[node] > 0 && b.bias[node] <= maxBias*math.Sqrt(b.noise[node])
		}
	}
}

// A merger averages a few rows or blocks.
type merger struct {
	kernel      *eval.Evaluator
	parts       linalg.Matrix // laid out as blocks.values
	noise, bias []float64     // of each part

	workspace  eval.Workspace
	points     eval.Points
	weights, k []float64
}

// add returns the room for the values of one more part.
func (m *merger) add(noise, bias float64) []float64 {
	m.noise, m.bias = append(m.noise, noise), append(m.bias, bias)
	return m.parts.Row(len(m.noise) - 1)
}

// merge sets dst to the average of the parts. If one has no noise, neither has the result.
func (m *merger) merge(dst []float64) (noise, bias float64) {
	count, precision := len(m.noise), 0.0
	for _, v := range m.noise {
		precision += 1 / v
	}
	if math.IsInf(precision, 0) {
		return 0, 0
	}
	// Summing differences keeps a value exactly where all parts agree on it.
	first := m.parts.Row(0)
	copy(dst, first)
	m.weights = m.weights[:0]
	for i, v := range m.noise {
		weight := 1 / v / precision
		m.weights, bias = append(m.weights, weight), bias+weight*m.bias[i]
		for j, value := range m.parts.Row(i) {
			dst[j] += weight * (value - first[j])
		}
	}
	columns := m.kernel.Columns()
	for j, column := range columns {
		if column.Kind == eval.Category { // levels have no average
			dst[j] = first[j]
		}
	}
	if !simd.Finite(dst) {
		return 0, 0
	}

	// The error is Σ weight·f(part) − f(centroid).
	copy(m.parts.Row(count), dst)
	m.weights, m.k = append(m.weights, -1), packed.Resize(m.k, simd.Pad(count+1))
	m.kernel.Prepare(&m.points, linalg.Matrix{Rows: count + 1, Cols: len(columns), Stride: m.parts.Stride, Data: m.parts.Data}, 0)
	variance := 0.0
	for i, weight := range m.weights {
		m.kernel.Row(&m.workspace, m.k, &m.points, i, &m.points)
		variance += weight * simd.Dot(m.weights, m.k)
	}
	return 1 / precision, bias + math.Sqrt(math.Abs(variance))
}
