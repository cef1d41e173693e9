// Package kdtree finds the nearest of many points in a Euclidean space, among
// all of them or among those that come early in a ranking.
//
// Distances that agree in their first 20 bits count as equal, and the point that
// the tree stores first then wins. The answers depend on nothing but the input.
package kdtree

import (
	"context"
	"math"
	"math/bits"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// LeafSize is the most points in a node without children.
const LeafSize = simd.Lanes

// A Tree holds points in an order that keeps near ones together, and names each
// by its position in that order. Node 0 is the root, and node i has the children
// 2i+1 and 2i+2.
type Tree struct {
	dims   int
	panels []float64 // 8 points at a time, a line per coordinate
	ranks  []int32   // one for each point
	nodes  []node
	bounds []float64 // for each node, the least and greatest of each coordinate in turn
	ones   []float64
}

type node struct {
	from, to int32 // its points
	earliest int32 // the least of their ranks
}

// Bytes returns the memory that a tree holds, and that [New] needs beside it.
func Bytes(points, dims int) (held, building float64) {
	n, d := float64(points), float64(dims)
	return n*(8*d+4) + float64(nodeCount(points))*(16*d+12), n * (8*d + 12)
}

func nodeCount(points int) int { return 2<<bits.Len(uint(max(points-1, 0)/LeafSize)) - 1 }

// New returns the tree of the rows of places, which it overwrites, and the row
// at each position. Their values must not exceed [simd.MaxDistance]. All points
// have the rank 0.
func New(ctx context.Context, places linalg.Matrix) (t *Tree, rows []int32, err error) {
	n, dims := places.Rows, places.Cols
	t = &Tree{
		dims: dims, panels: make([]float64, simd.Pad(n)*dims), ranks: make([]int32, n),
		nodes: make([]node, nodeCount(n)), bounds: make([]float64, 2*dims*nodeCount(n)), ones: make([]float64, dims),
	}
	for d := range t.ones {
		t.ones[d] = 1
	}
	b := &builder{Tree: t, places: places.Data, rows: make([]int32, n), spare: make([]float64, n*dims), spareRows: make([]int32, n)}
	for i := range b.rows {
		b.rows[i] = int32(i)
	}
	t.nodes[0].to = int32(n)
	// The upper levels are split one at a time, and then each task takes a whole subtree.
	const subtreePoints = 4096
	workers := packed.Workers(1e4 * float64(n))
	for width := 1; !b.whole; width *= 2 {
		b.first, b.whole = width-1, n/width <= subtreePoints
		if err := packed.Run(ctx, b, width, workers); err != nil {
			return nil, nil, err
		}
	}
	return t, b.rows, nil
}

// A builder is the job of splitting the nodes of one level.
type builder struct {
	*Tree
	places, spare   []float64
	rows, spareRows []int32
	first           int  // node of the level
	whole           bool // their descendants are split too
}

func (b *builder) Do(_, task int) error {
	b.build(b.first + task)
	return nil
}

func (b *builder) build(i int) {
	from, to := b.Span(i)
	widest := b.measure(i)
	if to-from <= LeafSize {
		for at := from; at < to; at++ {
			b.put(at, b.places[at*b.dims:][:b.dims])
		}
		return
	}
	middle := from + (simd.Pad(to-from)/LeafSize+1)/2*LeafSize
	b.partition(from, middle, to, widest)
	b.nodes[2*i+1], b.nodes[2*i+2] = node{from: int32(from), to: int32(middle)}, node{from: int32(middle), to: int32(to)}
	if b.whole {
		b.build(2*i + 1)
		b.build(2*i + 2)
	}
}

// measure sets the bounds of a node, and returns the coordinate that spreads most.
func (b *builder) measure(i int) (widest int) {
	from, to := b.Span(i)
	places, box := b.places[from*b.dims:to*b.dims], b.box(i)
	for d := range b.dims {
		lo, hi := math.Inf(1), math.Inf(-1)
		for at := d; at < len(places); at += b.dims {
			if places[at] < lo {
				lo = places[at]
			}
			if places[at] > hi {
				hi = places[at]
			}
		}
		// The margin keeps rounding from choosing between the sides of a square.
		if box[2*d], box[2*d+1] = lo, hi; hi-lo > (1+1e-6)*(box[2*widest+1]-box[2*widest]) {
			widest = d
		}
	}
	return widest
}

// partition moves the points with the least values of a coordinate before middle.
func (b *builder) partition(from, middle, to, coordinate int) {
	dims := b.dims
	places, spare := b.places[from*dims:to*dims], b.spare[from*dims:to*dims]
	rows, spareRows := b.rows[from:to], b.spareRows[from:to]
	values, lower := spare[:len(rows)], middle-from
	for i := range values {
		values[i] = places[i*dims+coordinate]
	}
	order.Select(values, lower)
	median, ties := values[lower], 0 // so many equal values go before middle
	for _, v := range values[:lower] {
		if v == median {
			ties++
		}
	}
	next := [2]int{lower, 0}
	for i, row := range rows {
		place := places[i*dims:][:dims]
		before := count(place[coordinate] < median)
		if place[coordinate] == median && ties > 0 {
			before, ties = 1, ties-1
		}
		at := next[before]
		next[before]++
		spareRows[at] = row
		for d, v := range place {
			spare[at*dims+d] = v
		}
	}
	copy(places, spare)
	copy(rows, spareRows)
}

// count turns a condition into 0 or 1, which the compiler does without a branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (t *Tree) box(i int) []float64 { return t.bounds[2*t.dims*i:][:2*t.dims] }

// coordinates returns the panels from the first coordinate of a point on.
func (t *Tree) coordinates(position int) []float64 {
	lane := position % simd.Lanes
	return t.panels[(position-lane)*t.dims+lane:]
}

func (t *Tree) put(position int, place []float64) {
	coordinates := t.coordinates(position)
	for d, v := range place {
		coordinates[simd.Lanes*d] = v
	}
}

// Place sets dst to the coordinates of a point.
func (t *Tree) Place(dst []float64, position int) {
	coordinates := t.coordinates(position)
	for d := range dst {
		dst[d] = coordinates[simd.Lanes*d]
	}
}

// Nodes returns the number of nodes. Some of them may be empty.
func (t *Tree) Nodes() int { return len(t.nodes) }

// Span returns the positions of the points of a node.
func (t *Tree) Span(node int) (from, to int) { return int(t.nodes[node].from), int(t.nodes[node].to) }

// Rank returns the rank of a point.
func (t *Tree) Rank(position int) int { return int(t.ranks[position]) }

// SetRanks gives each position a rank. It keeps the slice.
func (t *Tree) SetRanks(ranks []int32) {
	t.ranks = ranks
	for i := len(t.nodes) - 1; i >= 0; i-- {
		n := &t.nodes[i]
		if n.to-n.from > LeafSize {
			n.earliest = min(t.nodes[2*i+1].earliest, t.nodes[2*i+2].earliest)
			continue
		}
		n.earliest = math.MaxInt32
		for _, rank := range ranks[n.from:n.to] {
			n.earliest = min(n.earliest, rank)
		}
	}
}

// Append adds a point, whose rank is its position. It belongs to no node, so
// every search has to look at it.
func (t *Tree) Append(place []float64) {
	position := len(t.ranks)
	t.ranks = append(t.ranks, int32(position))
	t.panels = packed.Lengthen(t.panels, simd.Pad(position+1)*t.dims)
	t.put(position, place)
}

// Truncate drops the appended points from a position on.
func (t *Tree) Truncate(position int) { t.ranks = t.ranks[:position] }
