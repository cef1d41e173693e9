package kdtree

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/linalg"
)

// forTrees tests trees of ranked points on a coarse grid, where distances are
// exact and often equal. The last few points are appended. square gives the
// squared distance from place to the point at a position.
func forTrees(t *testing.T, test func(t *testing.T, tree *Tree, n int, place []float64, square func(int32) float64)) {
	for _, c := range []struct{ built, appended, dims int }{{0, 0, 1}, {0, 3, 2}, {8, 0, 1}, {9, 50, 2}, {333, 0, 5}, {1001, 41, 2}, {9001, 0, 3}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			rng, n := rand.New(rand.NewPCG(1, 2)), c.built+c.appended
			x, places := linalg.NewMatrix(n+1, c.dims), linalg.NewMatrix(c.built, c.dims)
			for i := range x.Data {
				x.Data[i] = float64(rng.IntN(40) - 20)
			}
			copy(places.Data, x.Data)
			tree, rows, err := New(t.Context(), places)
			if err != nil {
				t.Fatal(err)
			}
			tree.SetRanks(slices.Clone(rows))
			for i := c.built; i < n; i++ {
				tree.Append(x.Row(i))
				rows = append(rows, int32(i))
			}
			test(t, tree, n, x.Row(n), func(position int32) (sum float64) {
				for d, v := range x.Row(int(rows[position])) {
					sum += (v - x.Row(n)[d]) * (v - x.Row(n)[d])
				}
				return sum
			})
		})
	}
}

// byDistance returns the positions with a rank below a given one, the nearest first.
func byDistance(tree *Tree, n, before int, square func(int32) float64) (positions []int32) {
	for position := range n {
		if tree.Rank(position) < before {
			positions = append(positions, int32(position))
		}
	}
	slices.SortStableFunc(positions, func(a, b int32) int { return cmp.Compare(square(a), square(b)) })
	return positions
}

func TestNearestMatchesSorting(t *testing.T) {
	forTrees(t, func(t *testing.T, tree *Tree, n int, place []float64, square func(int32) float64) {
		var s Search
		for _, before := range []int{0, 5, n / 7, n - 2, n} {
			all := byDistance(tree, n, before, square)
			for _, k := range []int{1, 4, 30, 200} {
				got, want, reach := make([]int32, k), slices.Clone(all[:min(k, len(all))]), 0.0
				if len(want) > 0 {
					reach = math.Sqrt(square(want[len(want)-1]))
				}
				found, radius := s.Nearest(got, tree, place, before)
				slices.Sort(got[:found])
				slices.Sort(want)
				if !slices.Equal(got[:found], want) || radius != reach {
					t.Fatalf("%d before %d: got %v within %v, want %v within %v", k, before, got[:found], radius, want, reach)
				}
			}
		}
	})
}

func TestCoverTakesEachPointOnce(t *testing.T) {
	forTrees(t, func(t *testing.T, tree *Tree, n int, place []float64, square func(int32) float64) {
		const single = 25
		whole, seen := make([]bool, tree.Nodes()), make([]int, n)
		for node := range whole {
			from, to := tree.Span(node)
			whole[node] = to > from && to-from <= 40
		}
		held := byDistance(tree, n, n, square)[:min(n, single)]
		slices.Sort(held)
		entries := new(Search).Cover(slices.Clone(held), tree, place, n, whole)
		for i, entry := range entries {
			from, to := int(entry), int(entry)+1
			if entry < 0 {
				from, to = tree.Span(int(^entry))
				for _, position := range Within(held, from, to) {
					seen[position]--
				}
			}
			if entry < 0 && !whole[^entry] || i > len(held) && min(entry, entries[i-1]) >= 0 && square(entry) < square(entries[i-1]) {
				t.Fatalf("entry %d is %d", i, entry)
			}
			for position := from; position < to; position++ {
				seen[position]++
			}
		}
		if slices.ContainsFunc(seen, func(times int) bool { return times != 1 }) || n > 1000 && len(entries) > n/4 {
			t.Errorf("%d entries cover the points %v times", len(entries), seen)
		}
	})
}
