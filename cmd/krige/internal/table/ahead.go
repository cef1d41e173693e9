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
	known, ahead, first, second := r.knowledge(), r.fork(min((start.line-in.next.line)*9/8, half/len(r.columns))), *in, *in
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

// fork returns a reader with room for so many rows that may run beside r. It numbers new labels by itself.
func (r reader) fork(rows int) *reader {
	r.lines, r.columns, r.unused = nil, slices.Clone(r.columns), slices.Clone(r.unused)
	for j := range r.columns {
		c := &r.columns[j]
		if c.values, c.second = nil, nil; c.codes != nil && !c.fixedLevels {
			c.codes, c.Levels = map[string]float64{}, nil
		}
	}
	r.reserve(rows)
	return &r
}

// join takes over the rows of a fork, and renumbers their labels.
func (r *reader) join(fork *reader) (err error) {
	for j, from := range fork.columns {
		c, codes := &r.columns[j], make([]float64, len(from.Levels))
		for k, label := range from.Levels {
			if codes[k], err = c.label([]byte(label), 0); err != nil {
				return err
			}
		}
		for i := 0; c.codes != nil && i < len(from.values); i++ {
			if !math.IsNaN(from.values[i]) {
				from.values[i] = codes[int(from.values[i])]
			}
		}
		if len(from.second) > 0 {
			c.addSecond(from.second[0])
			c.second = append(c.second, from.second[1:]...)
		}
		c.values = append(c.values, from.values...)
	}
	r.lines, r.hasMissing = append(r.lines, fork.lines...), r.hasMissing || fork.hasMissing
	return nil
}
