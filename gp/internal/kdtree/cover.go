package kdtree

import "github.com/krige/krige/linalg/simd"

// Cover appends to dst what lies nearest to a place, in order of distance, until
// dst has so many entries or the tree is used up. The first `single` entries are
// points. After those, a node for which whole is true stands for all its points,
// as the entry ^node. No point is in two entries.
func (s *Search) Cover(dst []int32, t *Tree, place []float64, single, entries int, whole []bool) []int32 {
	s.tree, s.place, s.queue = t, place, s.queue[:0]
	s.queue.push(nodeKey(0, 0))
	_, built := t.Span(0)
	for from := built; from < len(t.ranks); from = from&^(simd.Lanes-1) + scanSize {
		s.enqueue(from, min(from&^(simd.Lanes-1)+scanSize, len(t.ranks)))
	}
	for len(dst) < entries && len(s.queue) > 0 {
		entry := int32(s.queue.pop())
		if entry >= 0 {
			dst = append(dst, entry)
			continue
		}
		i := int(^entry)
		switch from, to := t.Span(i); {
		case len(dst) >= single && whole[i]:
			dst = append(dst, entry)
		case to-from <= LeafSize:
			s.enqueue(from, to)
		default:
			for child := 2*i + 1; child <= 2*i+2; child++ {
				s.queue.push(nodeKey(s.toBox(child), child))
			}
		}
	}
	return dst
}

// nodeKey puts the deeper of equally distant nodes first, so that points which
// all coincide do not open the whole tree.
func nodeKey(square float64, node int) uint64 { return key(square, 0) | uint64(^uint32(node)) }

func (s *Search) enqueue(from, to int) {
	for i, square := range s.measure(from, to) {
		s.queue.push(key(square, from+i))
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
