package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/krige/krige/linalg/phrase"
)

// The sample ends at the first of these bounds, so the data must start
// within them.
const (
	sampleRows  = 1000    // not counting comments
	sampleLines = 100_000 // counting comments
	sampleBytes = 16 << 20
	// Wide rows need not be many: the sample also ends once it has this
	// many values in this many rows.
	enoughValues, enoughRows = 20_000, 50
)

// A row is the outline of a row that is not blank.
type row struct {
	mark
	kinds         []kind
	filled        int // cells, without the empty last ones
	values, texts int
	comment       bool
	marked        bool // its first cell is a mark, which kinds and cells leave out
	afterBlank    bool
	hasWord       bool // some text in it has no digit
	onlyDigits    bool // it has digits and no words, however it splits
}

// A sample is the top of a file as one separator splits it.
type sample struct {
	in        *scanner
	parser    *cellParser
	separator byte
	rows      []row
	// errIfNoData is nil if the rows are the whole file, and otherwise the error to
	// give should they hold no data.
	errIfNoData error
}

// takeSample reads a sample from the given start of the file.
func takeSample(in *scanner, start mark, separator byte, parser *cellParser) (*sample, error) {
	s := &sample{in: in, parser: parser, separator: separator, rows: make([]row, 0, min(bytes.Count(in.buf, []byte("\n")), sampleRows))}
	in.setSeparator(separator)
	in.next = start
	rows, values, afterBlank := 0, 0, false
	for rows < sampleRows && len(s.rows) < sampleLines && in.next.offset < sampleBytes && (values < enoughValues || rows < enoughRows) {
		switch err := in.scan(); {
		case errors.Is(err, io.EOF):
			return s, nil
		case errors.As(err, new(rowTooLong)):
			s.errIfNoData = err // another separator may see no open quote here
			return s, nil
		case err != nil:
			return nil, err
		case in.filled() == 0:
			afterBlank = true
			continue
		}
		r := outline(in, parser)
		r.afterBlank, afterBlank = afterBlank, false
		s.rows = append(s.rows, r)
		if !r.comment {
			rows++
			values += r.values
		}
	}
	s.errIfNoData = fmt.Errorf("there is no number or date in the first %s, the last of which is %s; the data must start sooner",
		phrase.Plural(in.next.line-1, "line"), phrase.Quote(string(in.text)))
	return s, nil
}

// outline describes the scanner's current row.
func outline(in *scanner, parser *cellParser) row {
	r := row{mark: in.at, kinds: make([]kind, len(in.cells)), filled: in.filled(), comment: in.comment}
	for j, cell := range in.cells {
		r.kinds[j] = parser.kind(cell)
		if r.kinds[j].isValue() {
			r.values++
		} else if r.kinds[j] == textCell {
			r.texts++
			r.hasWord = r.hasWord || !slices.ContainsFunc(cell, isDigit)
		}
	}
	r.onlyDigits = r.values > 0 && r.texts == 0 ||
		slices.ContainsFunc(in.text, isDigit) && len(bytes.TrimLeft(in.text, "0123456789+-eE.,;:/|\t \"")) == 0
	return r
}

// hasValues reports whether the row could be data.
func (r row) hasValues() bool { return r.values > 0 && !r.comment }

// line makes r the scanner's current row, and returns its text.
func (s *sample) line(r row) string {
	s.in.setSeparator(s.separator)
	s.in.next = r.mark
	s.in.splitRow(s.in.buf[r.offset:s.in.end])
	return string(s.in.text)
}

// cells returns the text of a row's cells.
func (s *sample) cells(r row) []string {
	s.line(r)
	cells := make([]string, len(s.in.cells))
	for j, cell := range s.in.cells {
		cells[j] = string(cell)
	}
	if r.marked {
		return cells[1:]
	}
	return cells
}

func (s *sample) startsWith(r row, prefix string) bool {
	return bytes.HasPrefix(s.in.buf[r.offset:], []byte(prefix))
}

// usualLength returns the count of cells in a row of data. The last rows
// vote, being furthest from any titles, and those without text count most.
// Where no row has a value, it is the length of the longest.
func (s *sample) usualLength() int {
	const voters, weightWithoutText = 21, 4
	votes := map[int]int{}
	usual, seen := 0, 0
	for _, r := range slices.Backward(s.rows) {
		if !r.hasValues() {
			continue
		}
		n, weight := len(r.kinds), 1
		if r.texts == 0 {
			weight = weightWithoutText
		}
		if votes[n] += weight; votes[n] >= votes[usual] {
			usual = n
		}
		if seen++; seen == voters {
			break
		}
	}
	if usual > 0 {
		return usual
	}
	onlyComments := !slices.ContainsFunc(s.rows, func(r row) bool { return !r.comment })
	for _, r := range s.rows {
		if r.comment == onlyComments {
			usual = max(usual, len(r.kinds))
		}
	}
	return usual
}

// numericColumns reports which columns hold values, from their first value
// on, with no more text than a few typing errors would explain.
func numericColumns(rows []row, length int) []bool {
	const valuesPerText = 4
	values, texts, numeric := make([]int, length), make([]int, length), make([]bool, length)
	for _, r := range rows {
		for j, k := range r.kinds {
			if k.isValue() {
				values[j]++
			} else if k == textCell && values[j] > 0 {
				texts[j]++
			}
			numeric[j] = values[j] > valuesPerText*texts[j]
		}
	}
	return numeric
}

// hasTextIn reports whether the row has text in one of the given columns.
func (r row) hasTextIn(columns []bool) bool {
	for j, k := range r.kinds[:min(len(r.kinds), len(columns))] {
		if k == textCell && columns[j] {
			return true
		}
	}
	return false
}
