package table

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
)

// A scanner splits a stream into rows, and rows into trimmed, unquoted cells.
type scanner struct {
	ctx context.Context
	r   io.Reader
	eof bool

	buf  []byte
	end  int  // buf[:end] holds whole lines, so every loop over it meets a line end
	next mark // of the row to come
	// While sampling, nothing is dropped from buf, so marks stay valid, and
	// comments are split like rows, since one may be the header.
	sampling bool

	separator byte // ' ' stands for any run of spaces, tabs and bars
	class     [256]uint8
	comments  bool // # and ! may start a comment

	// The current row, valid until the next scan.
	at      mark
	text    []byte
	cells   [][]byte // at most maxColumns+1
	comment bool
}

// A mark is the start of a row.
type mark struct{ offset, line int }

// Classes of bytes.
const (
	blank = 1 << iota
	endsCell
	endsLine
	commentMark
)

// Bytes read at a time: while sampling, and then for each block of rows.
const readSize, blockSize = 64 << 10, 512 << 10

// newScanner returns a scanner in sampling mode, past any byte order mark.
func newScanner(ctx context.Context, r io.Reader, comments bool) (*scanner, error) {
	s := &scanner{ctx: ctx, r: r, buf: make([]byte, 0, readSize+bytes.MinRead), comments: comments, sampling: true, next: mark{line: 1}}
	if err := s.fill(readSize); err != nil {
		return nil, err
	}
	s.next.offset = len(s.buf) - len(bytes.TrimPrefix(s.buf, []byte("\ufeff")))
	return s, checkIsText(s.buf)
}

func (s *scanner) setSeparator(separator byte) {
	s.separator = separator
	s.class = [256]uint8{' ': blank, '\t': blank, '\n': endsCell | endsLine, '\r': endsCell | endsLine}
	s.class[separator] = endsCell
	if s.comments {
		s.class['#'], s.class['!'] = commentMark, commentMark
	}
	if separator == ' ' {
		s.class[' '], s.class['\t'], s.class['|'] = blank|endsCell, blank|endsCell, blank|endsCell
	}
}

// scan advances to the next row, which may be blank or a comment. It returns
// io.EOF after the last.
func (s *scanner) scan() error {
	for s.next.offset >= s.end || !s.splitRow(s.buf[s.next.offset:s.end]) {
		if s.eof {
			return io.EOF
		}
		if err := s.fill(readSize); err != nil {
			return err
		}
	}
	if len(s.text) > maxRowBytes {
		return rowTooLong(s.at.line)
	}
	return nil
}

// rowTooLong is the error for the row on this line.
type rowTooLong int

func (line rowTooLong) Error() string {
	return fmt.Sprintf("line %d: the row is longer than the limit of %d MiB, or a quote is not closed", int(line), maxRowBytes>>20)
}

// fill reads so many more bytes. It at least doubles an unfinished row, so that
// splitting that row again and again takes linear time in all.
func (s *scanner) fill(size int) error {
	if len(s.buf)-s.next.offset > maxRowBytes+1 {
		return rowTooLong(s.next.line)
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if !s.sampling {
		s.buf = s.buf[:copy(s.buf, s.buf[s.next.offset:])]
		s.next.offset = 0
	}
	held := len(s.buf)
	pending := held - s.next.offset
	size = max(size, min(pending, maxRowBytes+2-pending))
	// io.ReadFull would pass off a truncated source as a short last read.
	room := bytes.NewBuffer(slices.Grow(s.buf, size+bytes.MinRead))
	n, err := room.ReadFrom(io.LimitReader(s.r, int64(size)))
	if err != nil {
		return err
	}
	s.buf = room.Bytes()
	if s.eof = n < int64(size); s.eof {
		s.buf = append(s.buf, '\n')
	}
	// A last \r may be half of \r\n.
	s.end = bytes.LastIndexAny(bytes.TrimSuffix(s.buf, []byte("\r")), "\r\n") + 1
	return nil
}

// splitRow makes the first row of data the current one. It reports false if
// the row goes on beyond data.
func (s *scanner) splitRow(data []byte) bool {
	s.cells = s.cells[:0]
	n, breaks := s.skipBlanks(data, 0), 0
	if s.comment = s.class[data[n]] == commentMark && !isSpreadsheetError(data[n:]); s.comment {
		end := s.find(data, n, endsLine)
		if s.sampling {
			s.splitCells(bytes.TrimLeft(data[n:end+1], "#!"), true)
		}
		n = end
	} else if n, breaks = s.splitCells(data, s.eof); n < 0 {
		return false
	}
	s.at, s.text = s.next, data[:n]
	if data[n] == '\r' && n+1 < len(data) && data[n+1] == '\n' {
		n++
	}
	s.next = mark{s.at.offset + n + 1, s.at.line + breaks + 1}
	return true
}

// splitCells appends the cells of data's first row to s.cells. It returns the
// index of the row's line end and the count of line breaks inside quotes. The
// index is -1 if a quote is still open and data is not final.
func (s *scanner) splitCells(data []byte, final bool) (end, breaks int) {
	i := 0
	if s.separator == '|' && data[s.skipBlanks(data, 0)] == '|' {
		i = s.skipBlanks(data, 0) + 1 // a bar at the start is a frame
	}
	for ; ; i++ {
		start := s.skipBlanks(data, i)
		var cell []byte
		closed := false
		if data[start] == '"' {
			if cell, i, closed = s.quotedCell(data, start); i < 0 && !final {
				return -1, 0
			}
		}
		if closed {
			breaks += countLineBreaks(data[start:i])
		} else {
			// A quote that does not enclose a cell is an ordinary character.
			if i = s.find(data, start, endsCell|commentMark); s.class[data[i]] == commentMark {
				cell, i = s.cellWithMark(data, start, i)
			} else {
				cell = bytes.TrimSpace(data[start:i])
			}
		}
		if (len(cell) > 0 || closed || s.separator != ' ') && len(s.cells) <= maxColumns {
			s.cells = append(s.cells, cell)
		}
		if s.class[data[i]]&endsLine != 0 {
			return i, breaks
		}
	}
}

// quotedCell reads a cell whose opening quote is data[start], and returns the
// index of its end, or -1 if no quote closes it. If text follows the closing
// quote, ok is false.
func (s *scanner) quotedCell(data []byte, start int) (cell []byte, end int, ok bool) {
	for end = start + 1; ; end++ {
		n := bytes.IndexByte(data[end:], '"')
		if n < 0 {
			return nil, -1, false
		}
		if end += n + 1; data[end] != '"' {
			break
		}
	}
	cell = bytes.TrimSpace(data[start+1 : end-1])
	if bytes.IndexByte(cell, '"') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	for s.class[data[end]] == blank {
		end++
	}
	return cell, end, s.class[data[end]]&endsCell != 0
}

// cellWithMark reads a cell that starts at data[start] and has its first # or ! at
// data[i]. After a number and a blank, that starts a comment; elsewhere it is
// text, as in "plot #4".
func (s *scanner) cellWithMark(data []byte, start, i int) (cell []byte, end int) {
	cell = bytes.TrimSpace(data[start:i])
	before := cell
	if len(cell) == 0 && s.separator == ' ' && len(s.cells) > 0 {
		before = s.cells[len(s.cells)-1]
	}
	if parseNumber(before).ways != 0 && s.class[data[i-1]]&blank != 0 && !isSpreadsheetError(data[i:]) {
		return cell, s.find(data, i, endsLine)
	}
	end = s.find(data, i, endsCell)
	return bytes.TrimSpace(data[start:end]), end
}

// find returns the index of the first byte from i on that is of the class.
func (s *scanner) find(data []byte, i int, class uint8) int {
	for s.class[data[i]]&class == 0 {
		i++
	}
	return i
}

func (s *scanner) skipBlanks(data []byte, i int) int {
	for s.class[data[i]]&blank != 0 {
		i++
	}
	return i
}

// filled returns the count of cells in the row without its empty last ones.
func (s *scanner) filled() int {
	n := len(s.cells)
	for n > 0 && len(s.cells[n-1]) == 0 {
		n--
	}
	return n
}

func countLineBreaks(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
