package table

import (
	"bytes"
	"slices"
)

// A fastPath reads the usual row in one pass, where the scanner and the columns
// take two: its used cells are like -12.5 or known labels, it has no quote or
// comment, and it shows nothing new about any column. Any other row is left to them.
type fastPath struct {
	*reader
	slots []int     // for each column of the file, its index in reader.columns, or else unused or watched
	row   []reading // for each of reader.columns

	wait, pause int // rows to pass over after a miss, and how many the last one cost
}

// The slots of columns that are not kept. The watched may yet show a decimal mark.
const unused, watched = -1, -2

func newFastPath(r *reader) *fastPath {
	return &fastPath{reader: r, slots: make([]int, r.layout.header.width), row: make([]reading, len(r.columns))}
}

// addRows reads the usual rows from the scanner's place on. In a file
// without any it soon tries only rarely.
func (s *fastPath) addRows(b *block, in *scanner) {
	const longestPause = 255
	if s.wait > 0 {
		s.wait--
		return
	}
	s.pause = min(2*s.pause+1, longestPause)
	if s.prepare(in) {
		for in.next.offset < in.end && s.addRow(b, in) {
			s.pause = 0
		}
	}
	s.wait = s.pause
}

// prepare fills the slots, and reports whether the columns allow the fast path.
func (s *fastPath) prepare(in *scanner) bool {
	for position := range s.slots {
		s.slots[position] = unused
	}
	for j, c := range s.columns {
		if c.codes == nil && (!c.typed || c.Date || c.ways == decimalComma) {
			return false
		}
		s.slots[c.Position-1] = j
	}
	if s.isMarkOpen() {
		for _, w := range s.unused.watched {
			s.slots[w.index] = watched
		}
	}
	return in.separator != '|'
}

// addRow reads the next row, or reports false and changes nothing.
func (s *fastPath) addRow(b *block, in *scanner) bool {
	data, i := in.buf[in.next.offset:in.end], 0
	for position, j := range s.slots {
		if position > 0 {
			if data[i] != in.separator {
				return false
			}
			i++
		}
		start := in.skipBlanks(data, i)
		if j == unused || j >= 0 && s.columns[j].codes != nil {
			if i = in.find(data, start, endsCell|commentMark); data[start] == '"' || i == start && in.separator == ' ' {
				return false
			}
			if j != unused {
				code, known := s.columns[j].codes[string(bytes.TrimSpace(data[start:i]))]
				if s.row[j] = oneValue(bothWays, code); !known {
					return false
				}
			}
			continue
		}
		var r reading
		r, i = plainNumber(data, start)
		if r.ways == 0 || j == watched && r.ways != bothWays || j != watched && !s.columns[j].expects(r) {
			return false
		}
		if j != watched {
			s.row[j] = r
		}
	}
	if data[i] == '\r' && i+1 < len(data) {
		i++
	}
	if data[i] != '\n' || i > maxCellBytes || s.yErr != 0 && s.row[s.yErrIndex()].first < 0 {
		return false
	}

	for j, r := range s.row {
		dst := &b.columns[j]
		if r.first != r.second && s.columns[j].ways == bothWays {
			dst.addSecond(r.second)
		}
		dst.values = append(dst.values, r.first)
	}
	b.addLine(in.next.line)
	in.next = mark{in.next.offset + i + 1, in.next.line + 1}
	return true
}

// expects reports whether a number shows nothing new about c, and is no missing value.
func (c *column) expects(r reading) bool {
	if missing := c.parser.missingValues; slices.Contains(missing, r.first) || slices.Contains(missing, r.second) {
		return false
	}
	return c.ways != bothWays || r.ways == bothWays && (c.isAmbiguous() || r.first == r.second)
}
