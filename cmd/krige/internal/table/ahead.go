package table

import (
	"bytes"
	"slices"
	"sync"
)

// A scout reads a later piece of the buffer while the reader is at an earlier
// one. It bets that its piece starts a row, and that nothing up to its end
// changes how a column is read, which in a long file nearly always holds. If
// it loses, or meets an error, the reader reads that piece itself.
type scout struct {
	reader
	in         scanner
	start, end int

	running sync.WaitGroup
	err     error
}

// readBuffer reads the rows that are whole in the scanner's buffer, in pieces
// of about the given size at once.
func (r *reader) readBuffer(in *scanner, pieceSize int) error {
	assumed := r.findings()
	first := in.lineAfter(in.next.offset + pieceSize)
	var scouts []*scout
	for start := first; start < in.end; {
		s := r.sendScout(in, start, in.lineAfter(start+pieceSize))
		defer s.running.Wait() // it reads the buffer
		scouts, start = append(scouts, s), s.end
	}
	if err := r.readPiece(in, first); err != nil {
		return err
	}
	for _, s := range scouts {
		s.running.Wait()
		if s.err == nil && s.start == in.next.offset && slices.Equal(s.findings(), assumed) && slices.Equal(r.findings(), assumed) {
			r.join(s, in.next.line)
			in.next = mark{s.in.next.offset, in.next.line + s.in.next.line - 1}
		} else if err := r.readPiece(in, s.end); err != nil {
			return err
		}
	}
	return nil
}

// lineAfter returns the start of a line past the offset, or else s.end.
func (s *scanner) lineAfter(offset int) int {
	if offset < s.end {
		if n := bytes.IndexByte(s.buf[offset:s.end], '\n'); n >= 0 {
			return offset + n + 1
		}
	}
	return s.end
}

func (r *reader) sendScout(in *scanner, start, end int) *scout {
	s := &scout{reader: *r, in: *in, start: start, end: end}
	s.in.next, s.in.cells = mark{offset: start, line: 1}, nil
	s.columns, s.others.watched, s.blocks = slices.Clone(r.columns), slices.Clone(r.others.watched), nil
	if r.groups != nil {
		s.groups = newGrouper(r.groups.Column, r.groups.parser)
	}
	s.running.Add(1)
	go func() {
		defer s.running.Done()
		s.err = s.readPiece(&s.in, end)
	}()
	return s
}

// join takes over a scout's rows, which start on the given line.
func (r *reader) join(s *scout, line int) {
	if r.swallower == 0 && s.swallower != 0 {
		r.swallower = line + s.swallower - 1
	}
	for _, b := range s.blocks {
		if r.groups != nil {
			r.groups.adopt(b.runs, s.groups)
		}
		r.keep(b)
	}
}

// A finding is all that the cells so far have shown of a column.
type finding struct {
	witness
	typed, doubted bool
}

func (r *reader) findings() []finding {
	var all []finding
	for _, c := range r.columns {
		all = append(all, finding{witness{c.Position - 1, c.ways, c.hasComma}, c.typed, c.doubted()})
	}
	for _, w := range r.others.watched {
		all = append(all, finding{witness: w})
	}
	return all
}
