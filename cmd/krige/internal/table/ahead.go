package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// readBuffer reads the rows that are whole in the scanner's buffer. If they are many, a copy
// of the reader takes the later half on another thread. Its rows count if it began at the start of
// one, and neither half showed anything new about a column. Otherwise they are read again.
func (r *reader) readBuffer(in *scanner) error {
	text := in.buf[in.next.offset:max(in.end, in.next.offset)]
	half := bytes.LastIndexByte(text[:len(text)/2], '\n') + 1
	if half < blockSize*3/4 {
		return r.readBlock(in)
	}
	start := mark{in.next.offset + half, in.next.line + bytes.Count(text[:half], []byte("\n"))}
	known, ahead, first, second := r.knowledge(), r.fork(), *in, *in
	first.end, first.eof, second.next, second.cells = start.offset, false, start, nil
	done := make(chan error, 1)
	go func() { done <- ahead.readBuffer(&second) }()
	err, aheadErr := r.readBuffer(&first), <-done
	if in.next = first.next; err != nil {
		return err
	}
	if aheadErr != nil || in.next != start || r.knowledge() != known || ahead.knowledge() != known {
		return r.readBlock(in)
	}
	in.next = second.next
	return r.join(ahead)
}

// knowledge sums up what the rows so far have shown.
func (r *reader) knowledge() string {
	text := fmt.Append(nil, string(r.unused), r.shortRow, r.strayQuote)
	for _, c := range r.columns {
		text = fmt.Append(text, c.typed, c.ways, c.isAmbiguous(), c.hasComma)
	}
	return string(text)
}

// fork returns a reader without rows that may run beside r. It numbers new labels by itself.
func (r reader) fork() *reader {
	r.blocks, r.columns, r.unused = nil, slices.Clone(r.columns), slices.Clone(r.unused)
	for j, c := range r.columns {
		if c.codes != nil && !c.fixedLevels {
			r.columns[j].codes, r.columns[j].Levels = map[string]float64{}, nil
		}
	}
	return &r
}

// join takes over the rows of a fork, and renumbers their labels.
func (r *reader) join(fork *reader) error {
	for j, c := range fork.columns {
		var codes cells
		for _, label := range c.Levels {
			if err := r.columns[j].addLabel(&codes, []byte(label), 0); err != nil {
				return err
			}
		}
		for _, b := range fork.blocks {
			dst := &b.columns[j]
			dst.labelBytes, codes.labelBytes = codes.labelBytes, 0
			for i := 0; c.codes != nil && i < len(dst.values); i++ {
				if !math.IsNaN(dst.values[i]) {
					dst.values[i] = codes.values[int(dst.values[i])]
				}
			}
		}
	}
	r.blocks = append(r.blocks, fork.blocks...)
	return nil
}
