package main

import (
	"context"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// A sheet writes CSV with a row for each point: its inputs, then its results.
type sheet struct {
	w        io.Writer
	inputs   []table.Column
	withTime []bool // for each input that is a date
	prefix   string // the cells that start every row, with their comma
}

func newSheet(w io.Writer, c columns, p points) sheet {
	s := sheet{w: w, inputs: c.x, withTime: make([]bool, len(c.x))}
	for i, input := range c.x {
		s.withTime[i] = input.Date && p.needsTime(i)
	}
	return s
}

// writeTable writes a header, and then the results at all the points x in one go.
func (c columns) writeTable(ctx context.Context, w io.Writer, header string, x, results linalg.Matrix) error {
	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	return newSheet(w, c, list(x)).write(ctx, x, results)
}

// header returns the first line of a sheet: the leading names, the inputs, then the results.
func (c columns) header(leading, results []string) string {
	names := slices.Clone(leading)
	for i := range c.x {
		names = append(names, c.inputName(i))
	}
	// Programs look for the results by name, so it is an input that gives way.
	isResult := map[string]bool{}
	for _, name := range results {
		isResult[name] = true
	}
	for i, name := range names {
		if isResult[name] {
			names[i] += "_input"
		}
	}
	names = append(names, results...)
	uses := map[string]int{}
	for i, name := range names {
		cell := textCell(name)
		for first := cell; uses[cell] > 0; {
			uses[first]++
			cell = textCell(name + "_" + strconv.Itoa(uses[first]))
		}
		names[i], uses[cell] = cell, 1
	}
	return strings.Join(names, ",") + "\n"
}

// textCell returns a CSV cell that a spreadsheet shows as text, where it would
// otherwise run it as a formula.
func textCell(text string) string {
	text = phrase.Printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		if _, err := strconv.ParseFloat(text, 64); err != nil || strings.Trim(text, "+-.0123456789eE") != "" {
			text = "'" + text
		}
	}
	if strings.ContainsAny(text, `,;"`) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// buffers holds those for the text of a chunk of rows, or of a report.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// write writes a row for each point of x. The results stand side by side, and
// have a row only for each complete point; the others get empty cells, as does NaN.
func (s sheet) write(ctx context.Context, x linalg.Matrix, results ...linalg.Matrix) error {
	width := x.Cols
	for _, r := range results {
		width += r.Cols
	}
	// Turning numbers into digits costs more than most predictions, so chunks
	// of rows are formatted in parallel.
	const chunkCells, cellBytes = 2048, 25
	chunkRows := max(1, chunkCells/width)
	var firstResult []int // of each chunk
	for i, next := 0, 0; i < x.Rows; i++ {
		if i%chunkRows == 0 {
			firstResult = append(firstResult, next)
		}
		if !isIncomplete(x.Row(i)) {
			next++
		}
	}
	format := func(_ context.Context, chunk int) *[]byte {
		from, next := chunk*chunkRows, firstResult[chunk]
		to := min(from+chunkRows, x.Rows)
		buffer := buffers.Get().(*[]byte)
		b := slices.Grow((*buffer)[:0], (to-from)*(len(s.prefix)+width*cellBytes))
		for i := from; i < to; i++ {
			b = s.appendPoint(b, x.Row(i))
			if isIncomplete(x.Row(i)) {
				b = append(b, strings.Repeat(",", width-x.Cols)...)
			} else {
				for _, r := range results {
					for _, v := range r.Row(next) {
						if b = append(b, ','); !math.IsNaN(v) {
							b = appendNumber(b, v)
						}
					}
				}
				next++
			}
			b = append(b, '\n')
		}
		*buffer = b
		return buffer
	}
	// A row wider than a chunk is a long one, and only a few of those may wait in memory.
	const waitingBytes = 1 << 20
	workers := runtime.GOMAXPROCS(0)
	window := 16 * workers
	if width > chunkCells {
		window = waitingBytes / (width * cellBytes)
	}
	return inOrder(ctx, len(firstResult), workers, window, format, func(buffer *[]byte) error {
		defer buffers.Put(buffer)
		_, err := s.w.Write(*buffer)
		return err
	})
}

func (s sheet) appendPoint(b []byte, point []float64) []byte {
	b = append(b, s.prefix...)
	for j, v := range point {
		if j > 0 {
			b = append(b, ',')
		}
		switch {
		case math.IsNaN(v):
		case s.inputs[j].Category:
			b = append(b, textCell(s.inputs[j].Levels[int(v)])...)
		case s.inputs[j].Date:
			b = appendDate(b, v, s.withTime[j])
		default:
			b = appendNumber(b, v)
		}
	}
	return b
}

// appendNumber appends the fewest digits that read back as v, with an exponent
// only where plain digits would be hard to read.
func appendNumber(b []byte, v float64) []byte {
	if size := math.Abs(v); size != 0 && size < 1e-4 || size >= 1e16 {
		return strconv.AppendFloat(b, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(b, v, 'f', -1, 64)
}
