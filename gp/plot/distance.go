package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A space holds the rows in coordinates whose Euclidean distance is the kernel's own.
type space struct {
	coordinates [][]float64 // each has a value for every row
	label       string      // of a distance
	reach       float64     // the distance that shows the kernel's character, or 0
}

// space measures each input as the first leaf that has a length for it does, and
// any other input by its range. Where one unit serves all, distances are in it.
func (s *subject) space() space {
	var sp space
	var leaves []*eval.Node
	numbers := s.inputsOfKind(gp.Number)
	measured := map[int]bool{}
	for _, leaf := range s.kernel.Root().Leaves() {
		if len(lengthsOf(leaf)) == 0 || slices.ContainsFunc(leaf.Inputs, func(j int) bool { return measured[j] }) {
			continue
		}
		leaves, sp.coordinates = append(leaves, leaf), append(sp.coordinates, inLengths(leaf, s.data.X)...)
		for _, j := range leaf.Inputs {
			measured[j] = true
		}
	}
	for _, j := range numbers {
		values := s.data.X.Col(j)
		if lo, hi := chart.Range(values); !measured[j] && lo < hi {
			sp.coordinates = append(sp.coordinates, scaled(values, 1/(hi-lo)))
		}
	}

	switch {
	case len(numbers) == 1:
		a := s.X[numbers[0]]
		sp = space{[][]float64{s.data.X.Col(numbers[0])}, "lag in " + a.Label, typicalDistance(s.kernel.Root(), numbers[0])}
		if a.Date {
			sp.label += " (days)"
		}
	case len(leaves) == 0:
		sp.label = "distance, in ranges of the inputs"
	default:
		first, unit := leaves[0], 1.0
		length := lengthsOf(first)[0]
		sp.label = "distance, in the kernel's lengths"
		if label := s.distanceLabel(first); len(first.Inputs) == len(numbers) && label != "" {
			sp.label, unit = label, length
		}
		for _, values := range sp.coordinates {
			scaled(values, unit)
		}
		sp.reach = typicalDistance(s.kernel.Root(), first.Inputs[0]) / length * unit
		if first.Sphere {
			sp.reach *= kmPerDegree
		}
	}
	return sp
}

// distanceLabel names a distance in the unit of the leaf's first length. It is
// empty if the leaf has too many lengths for one of them to stand for all.
func (s *subject) distanceLabel(leaf *eval.Node) string {
	lengths := lengthsOf(leaf)
	switch angle := leaf.Param(eval.KindAngle); {
	case leaf.Sphere:
		return "distance (km)"
	case len(lengths) == 1:
		return "distance"
	case len(lengths) > 2:
		return ""
	case angle != nil:
		return fmt.Sprintf("distance along %.0f° (across it × %.3g)", angle.Value, lengths[0]/lengths[1])
	}
	return fmt.Sprintf("distance along %s (%s × %.3g)", s.X[leaf.Inputs[0]].Label, s.X[leaf.Inputs[1]].Label, lengths[0]/lengths[1])
}

// inLengths returns the coordinates of the rows of x along the axes of a leaf,
// each divided by its length.
func inLengths(leaf *eval.Node, x linalg.Matrix) (coordinates [][]float64) {
	if places, ok := leaf.Measure(x); ok {
		for j := range places.Cols {
			coordinates = append(coordinates, places.Col(j))
		}
	} else {
		for _, j := range leaf.Inputs {
			coordinates = append(coordinates, x.Col(j))
		}
	}
	if angle := leaf.Param(eval.KindAngle); angle != nil {
		sin, cos := math.Sincos(angle.Value * math.Pi / 180)
		u, v := coordinates[0], coordinates[1]
		for i := range u {
			u[i], v[i] = cos*u[i]+sin*v[i], cos*v[i]-sin*u[i]
		}
	}
	lengths := lengthsOf(leaf)
	for j, values := range coordinates {
		scaled(values, 1/lengths[min(j, len(lengths)-1)])
	}
	return coordinates
}

// scaled multiplies the values in place, and returns them.
func scaled(values []float64, factor float64) []float64 {
	for i := range values {
		values[i] *= factor
	}
	return values
}

// distance returns that between two rows.
func (sp space) distance(a, b int) (d float64) {
	for _, values := range sp.coordinates {
		d += (values[a] - values[b]) * (values[a] - values[b])
	}
	return math.Sqrt(d)
}

// box returns the lower corner and the sides of the box around all rows.
func (sp space) box() (corner, sides []float64) {
	for _, values := range sp.coordinates {
		lo, hi := chart.Range(values)
		corner, sides = append(corner, lo), append(sides, hi-lo)
	}
	return corner, sides
}

// sortByPlace orders rows along Morton's Z-shaped curve, so that those which are
// close in the list tend to be close in space.
func (sp space) sortByPlace(rows []int) {
	const keyBits = 48
	corner, sides := sp.box()
	dims := min(len(sides), keyBits)
	bits, side := keyBits/dims, slices.Max(sides)
	keys, cells := make([]uint64, len(sp.coordinates[0])), make([]uint64, dims)
	for _, row := range rows {
		for j := range cells {
			cells[j] = uint64((sp.coordinates[j][row] - corner[j]) / side * float64(uint64(1)<<bits-1))
		}
		for bit := bits - 1; bit >= 0; bit-- {
			for _, cell := range cells {
				keys[row] = keys[row]<<1 | cell>>bit&1
			}
		}
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
}
