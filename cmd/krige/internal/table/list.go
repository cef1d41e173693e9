package table

// A list grows without copying, which for a long column would cost a good
// part of the time and several times the memory.
type list[T any] struct {
	full [][]T // of blockSize each
	last []T
}

const blockSize = 1 << 12

func (l *list[T]) add(v T) {
	if len(l.last) == blockSize {
		l.full, l.last = append(l.full, l.last), make([]T, 0, blockSize)
	}
	l.last = append(l.last, v)
}

func (l *list[T]) len() int { return len(l.full)*blockSize + len(l.last) }

func (l *list[T]) at(i int) *T {
	block := l.last
	if b := uint(i) / blockSize; b < uint(len(l.full)) {
		block = l.full[b]
	}
	return &block[uint(i)%blockSize]
}
