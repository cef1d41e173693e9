package kdtree

import (
	"math"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// scanSize is the most points that are measured together. Up to there, vector
// code measures them all faster than their nodes could rule some out.
const scanSize = 4 * LeafSize

// A key is a squared distance whose lower half gives way to an index, so that
// one comparison orders by both.
func key(square float64, index int) uint64 {
	return math.Float64bits(square)&^math.MaxUint32 | uint64(index)
}

// A Search is the scratch memory of one goroutine. The zero value is ready for use.
type Search struct {
	tree    *Tree
	place   []float64
	squares [scanSize]float64

	// For Nearest.
	wanted, before int
	keys           []float64 // as numbers, which sort as their bits do
	found          int
	limit          uint64 // a key that the answer does not exceed

	queue queue // for Cover
}

// Nearest fills dst, which is not empty, with the points nearest to a place among
// those whose rank is below a given one, in no particular order. It returns how
// many it found, and the distance of the furthest.
func (s *Search) Nearest(dst []int32, t *Tree, place []float64, before int) (found int, radius float64) {
	s.tree, s.place, s.wanted, s.before = t, place, len(dst), before
	s.keys, s.found, s.limit = packed.Resize(s.keys, 2*len(dst)+scanSize), 0, math.MaxUint64
	s.visit(0)
	if _, built := t.Span(0); built < before {
		for from, to := range t.appendedRuns {
			s.scan(from, to)
		}
	}
	if s.found > s.wanted {
		s.shrink()
	}
	var furthest uint64
	for i, k := range s.keys[:s.found] {
		dst[i], furthest = int32(math.Float64bits(k)), max(furthest, math.Float64bits(k))
	}
	return s.found, math.Sqrt(math.Float64frombits(furthest &^ math.MaxUint32))
}

func (s *Search) visit(i int) {
	if from, to := s.tree.Span(i); to-from <= scanSize {
		s.scan(from, to)
		return
	}
	near, far := 2*i+1, 2*i+2
	nearKey, farKey := s.reach(near), s.reach(far)
	if farKey < nearKey {
		near, far, nearKey, farKey = far, near, farKey, nearKey
	}
	if nearKey < s.limit {
		s.visit(near)
	}
	if farKey < s.limit {
		s.visit(far)
	}
}

// reach returns the least key that an early enough point of a node can have.
func (s *Search) reach(i int) uint64 {
	n := &s.tree.nodes[i]
	if int(n.earliest) >= s.before {
		return math.MaxUint64
	}
	return key(s.toBox(i), int(n.from))
}

// toBox returns the squared distance to the bounds of a node.
func (s *Search) toBox(i int) (square float64) {
	box := s.tree.box(i)
	for d, v := range s.place {
		// Positive numbers compare as their bits do, which takes no branch.
		below, above := int64(math.Float64bits(box[2*d]-v)), int64(math.Float64bits(v-box[2*d+1]))
		gap := math.Float64frombits(uint64(max(below, above, 0)))
		square += gap * gap
	}
	return square
}

// appendedRuns yields the points that belong to no node, in runs that measure can take.
func (t *Tree) appendedRuns(yield func(from, to int) bool) {
	for _, from := t.Span(0); from < len(t.ranks); {
		to := min(from&^(simd.Lanes-1)+scanSize, len(t.ranks))
		if !yield(from, to) {
			return
		}
		from = to
	}
}

// measure returns the squared distances to a run of points, which end at most
// scanSize past the start of their first panel.
func (s *Search) measure(from, to int) []float64 {
	t, first := s.tree, from&^(simd.Lanes-1)
	pairs := simd.Pairs{A: s.place, B: t.panels[first*t.dims:], BStep: simd.Lanes * t.dims}
	simd.SqDist(s.squares[:simd.Pad(to-first)], &pairs, t.ones)
	return s.squares[from-first : to-first]
}

// scan keeps the points of a run that may be among the nearest.
func (s *Search) scan(from, to int) {
	squares := s.measure(from, to)
	ranks, keys := s.tree.ranks[from:][:len(squares)], s.keys
	found, limit, before := s.found, s.limit, s.before
	for i, square := range squares {
		k := key(square, from+i)
		keys[found] = math.Float64frombits(k)
		found += count(k < limit) & count(int(ranks[i]) < before)
	}
	if s.found = found; found >= 2*s.wanted || found >= s.wanted && limit == math.MaxUint64 {
		s.shrink()
	}
}

// shrink drops all but the nearest that are wanted.
func (s *Search) shrink() {
	order.Select(s.keys[:s.found], s.wanted-1)
	s.found, s.limit = s.wanted, math.Float64bits(s.keys[s.wanted-1])
}
