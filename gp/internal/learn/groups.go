package learn

import (
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A grouping gives one number to the rows that agree in every Category column.
// Each group is a series of its own. A nil grouping has one group.
type grouping struct {
	of    []int // each row's group
	count int
}

func newGrouping(x linalg.Matrix, columns []eval.Column) (g *grouping) {
	for input, column := range columns {
		if column.Kind != eval.Category {
			continue
		}
		if g == nil {
			g = &grouping{of: make([]int, x.Rows)}
		}
		numbers := map[[2]int]int{}
		for i, group := range g.of {
			key := [2]int{group, int(x.Row(i)[input])}
			number, seen := numbers[key]
			if !seen {
				number = len(numbers)
				numbers[key] = number
			}
			g.of[i] = number
		}
		g.count = len(numbers)
	}
	return g
}

// size returns the number of groups.
func (g *grouping) size() int {
	if g == nil {
		return 1
	}
	return g.count
}

// group returns the group of a row.
func (g *grouping) group(row int) int {
	if g == nil {
		return 0
	}
	return g.of[row]
}

// split sorts rows into count groups.
func split(rows []int, count int, groupOf func(row int) int) [][]int {
	if count == 1 {
		return [][]int{rows}
	}
	groups := make([][]int, count)
	for _, i := range rows {
		group := groupOf(i)
		groups[group] = append(groups[group], i)
	}
	return groups
}

// gaps overwrites sorted values with the gaps between the distinct ones of each
// group. Places holds their rows, or is nil if those are in order.
func (g *grouping) gaps(sorted []float64, places []int) []float64 {
	last, seen := make([]float64, g.size()), make([]bool, g.size())
	gaps := sorted[:0]
	for row, x := range sorted {
		if places != nil {
			row = places[row]
		}
		group := g.group(row)
		if seen[group] && x > last[group] {
			gaps = append(gaps, x-last[group])
		}
		last[group], seen[group] = x, true
	}
	return gaps
}
