package kdtree

import "slices"

// Cover appends to dst, which holds some points in ascending order, what else lies
// nearest to a place, until dst has so many entries or the tree is used up. An
// entry is a point or, as ^node, all points of a node that dst did not hold. Only
// a node for which whole is true, and of which dst held at most half, can be one.
func (s *Search) Cover(dst []int32, t *Tree, place []float64, entries int, whole []bool) []int32 {
	s.tree, s.place, s.queue = t, place, s.queue[:0]
	held := dst
	s.queue.push(nodeKey(0, 0))
	for from, to := range t.appendedRuns {
		s.enqueue(from, to, held)
	}
	for len(dst) < entries && len(s.queue) > 0 {
		entry := int32(s.queue.pop())
		if entry >= 0 {
			dst = append(dst, entry)
			continue
		}
		i := int(^entry)
		switch from, to := t.Span(i); {
		case whole[i] && 2*len(Within(held, from, to)) <= to-from:
			dst = append(dst, entry)
		case to-from <= LeafSize:
			s.enqueue(from, to, held)
		default:
			for child := 2*i + 1; child <= 2*i+2; child++ {
				s.queue.push(nodeKey(s.toBox(child), child))
			}
		}
	}
	return dst
}

// Within returns those of some ascending positions that lie in a span.
func Within(positions []int32, from, to int) []int32 {
	first, _ := slices.BinarySearch(positions, int32(from))
	count, _ := slices.BinarySearch(positions[first:], int32(to))
	return positions[first:][:count]
}

// nodeKey puts the deeper of equally distant nodes first, so that points which
// all coincide do not open the whole tree.
func nodeKey(square float64, node int) uint64 { return key(square, 0) | uint64(^uint32(node)) }

// enqueue queues the points of a run, but for those that are held.
func (s *Search) enqueue(from, to int, held []int32) {
	held = Within(held, from, to)
	for i, square := range s.measure(from, to) {
		if len(held) > 0 && int(held[0]) == from+i {
			held = held[1:]
		} else {
			s.queue.push(key(square, from+i))
		}
	}
}

// A queue is a binary heap of keys, the least first. Package heap would allocate for each.
type queue []uint64

func (q *queue) push(k uint64) {
	*q = append(*q, k)
	q.raise(len(*q)-1, k)
}

// raise puts k in the hole at i, or above it.
func (q *queue) raise(i int, k uint64) {
	heap := *q
	for ; i > 0 && heap[(i-1)/2] > k; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = k
}

func (q *queue) pop() uint64 {
	heap, last := *q, len(*q)-1
	least, hole := heap[0], 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += count(heap[child+1] < heap[child])
		heap[hole], hole = heap[child], child
	}
	q.raise(hole, heap[last])
	*q = heap[:last]
	return least
}
