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
// average, weighted by precision, at their centroid.
//
// On smooth, noisy data large nodes qualify; on rough or exact data none do.
type blocks struct {
	whole  []bool        // for each node, whether it qualifies
	values linalg.Matrix // for each node that does: its centroid, then its average of each column
	errors []observation
}

// An observation says how far the value of a row or block is from the function at
// its centroid.
type observation struct {
	noise float64 // the variance of the average
	bias  float64 // a bound on the sd of the function's average, less its value there
}

// qualifies reports whether the bias is small beside the noise. Nearby blocks have
// much the same bias, so it does not average out as noise does.
func (o observation) qualifies() bool {
	const maxBias = 0.35
	return o.noise > 0 && o.bias <= maxBias*math.Sqrt(o.noise)
}

// mergeBlocks works out s.blocks, from the leaves up.
func (s *vecchia) mergeBlocks() {
	tree, b := s.graph.tree, &s.blocks
	nodes, width := tree.Nodes(), s.X.Cols+len(s.columns)
	*b = blocks{make([]bool, nodes), linalg.NewMatrix(nodes, width), make([]observation, nodes)}
	m := merger{kernel: s.Kernel, columns: s.Kernel.Columns(), parts: linalg.NewMatrix(kdtree.LeafSize+1, width)}
	for node := nodes - 1; node >= 0; node-- {
		m.errors = m.errors[:0]
		from, to := tree.Span(node)
		switch {
		case to-from <= kdtree.LeafSize:
			for position := from; position < to; position++ {
				s.row(m.add(observation{noise: s.noise[position]}), position)
			}
		case b.whole[2*node+1] && b.whole[2*node+2]:
			for child := 2*node + 1; child <= 2*node+2; child++ {
				copy(m.add(b.errors[child]), b.values.Row(child))
			}
		}
		if len(m.errors) > 0 {
			b.errors[node] = m.merge(b.values.Row(node))
			b.whole[node] = b.errors[node].qualifies()
		}
	}
}

// row sets dst to the inputs of a row and its value in each column.
func (s *vecchia) row(dst []float64, position int) observation {
	copy(dst, s.graph.x.Row(position))
	for j, column := range s.columns {
		dst[s.X.Cols+j] = column[position]
	}
	return observation{noise: s.noise[position]}
}

// block sets dst to a node's centroid and averages, leaving out its rows at the
// given positions, which ascend. spare is scratch as long as dst. It fails if the
// rows that are left carry little of the node's weight.
func (s *vecchia) block(dst, spare []float64, node int, without []int32) (o observation, ok bool) {
	whole, columns := s.blocks.errors[node], s.Kernel.Columns()
	copy(dst, s.blocks.values.Row(node))
	from, to := s.graph.tree.Span(node)
	left := 1.0 // of the weight
	for _, position := range kdtree.Within(without, from, to) {
		weight := whole.noise / s.row(spare, int(position)).noise
		if left -= weight; left < 0.125 {
			return o, false
		}
		for j, v := range spare {
			if averaged(columns, j) {
				dst[j] += weight / left * (dst[j] - v)
			}
		}
	}
	return observation{whole.noise / left, whole.bias / left}, true
}

// averaged reports whether value j of a block is an average. Levels have none,
// so a block takes those of its first row.
func averaged(columns []eval.Column, j int) bool {
	return j >= len(columns) || columns[j].Kind != eval.Category
}

// A merger averages a few rows or blocks.
type merger struct {
	kernel  *eval.Evaluator
	columns []eval.Column
	parts   linalg.Matrix // laid out as blocks.values
	errors  []observation // of each part

	workspace  eval.Workspace
	points     eval.Points
	weights, k []float64
}

// add returns the room for the values of one more part.
func (m *merger) add(o observation) []float64 {
	m.errors = append(m.errors, o)
	return m.parts.Row(len(m.errors) - 1)
}

// merge sets dst to the average of the parts. The result does not qualify if one
// of them has no noise.
func (m *merger) merge(dst []float64) observation {
	count, precision := len(m.errors), 0.0
	for _, part := range m.errors {
		precision += 1 / part.noise
	}
	// Summing differences keeps a value exactly where all parts agree on it.
	first, whole := m.parts.Row(0), observation{noise: 1 / precision}
	copy(dst, first)
	m.weights = m.weights[:0]
	for i, part := range m.errors {
		weight := whole.noise / part.noise
		m.weights, whole.bias = append(m.weights, weight), whole.bias+weight*part.bias
		for j, value := range m.parts.Row(i) {
			if averaged(m.columns, j) {
				dst[j] += weight * (value - first[j])
			}
		}
	}
	if !simd.Finite(dst) {
		return observation{}
	}

	// This merge adds Σ weight·f(part) − f(centroid) to the bias.
	copy(m.parts.Row(count), dst)
	m.weights, m.k = append(m.weights, -1), packed.Resize(m.k, simd.Pad(count+1))
	m.kernel.Prepare(&m.points, linalg.Matrix{Rows: count + 1, Cols: len(m.columns), Stride: m.parts.Stride, Data: m.parts.Data}, 0)
	variance := 0.0
	for i, weight := range m.weights {
		m.kernel.Row(&m.workspace, m.k, &m.points, i, &m.points)
		variance += weight * simd.Dot(m.weights, m.k)
	}
	whole.bias += math.Sqrt(math.Abs(variance))
	return whole
}
