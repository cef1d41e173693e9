package table

import (
	"bytes"
	"slices"
)

// A fastPath reads the usual row in one pass, where the scanner and the columns take
// two: its used cells are like -12.5, dates or known labels, it has no quote or
// comment, and it shows nothing new about any column. Any other row is left to them.
type fastPath struct {
	*reader
	slots []slot    // for each column of the file
	row   []reading // for each of reader.columns

	wait, pause int // rows to pass over after a miss, and how many the last one cost
}

// A slot says what to do with a cell. It is zero for one that is passed over.
type slot struct {
	column *column  // nil for one that is only watched for its decimal mark
	value  *reading // in fastPath.row
	comma  byte     // as plainNumber takes it, or 0 if the cell is no number
}

// addRows reads the usual rows from the scanner's place on. In a file
// without any it soon tries only rarely.
func (s *fastPath) addRows(b *block, in *scanner) {
	const longestPause = 255
	if s.wait--; s.wait >= 0 {
		return
	}
	s.pause = min(2*s.pause+1, longestPause)
	for ready := s.prepare(in); ready && in.next.offset < in.end && s.addRow(b, in); {
		s.pause = 0
	}
	s.wait = s.pause
}

// prepare fills the slots, and reports whether the columns allow the fast path.
func (s *fastPath) prepare(in *scanner) bool {
	clear(s.slots)
	for j := range s.columns {
		c := &s.columns[j]
		switch s.slots[c.Position-1] = (slot{c, &s.row[j], ','}); {
		case c.codes == nil && !c.typed, c.Date && c.Position == s.yErr:
			return false
		case c.codes != nil || c.Date:
			s.slots[c.Position-1].comma = 0
		case in.separator == ',':
			s.slots[c.Position-1].comma = '.'
		}
	}
	if s.isMarkOpen() {
		for j, w := range s.unused {
			if w&decimalComma != 0 {
				s.slots[j] = slot{comma: '.'}
			}
		}
	}
	return in.separator != '|'
}

// addRow reads the next row, or reports false and changes nothing.
func (s *fastPath) addRow(b *block, in *scanner) bool {
	data, i := in.buf[in.next.offset:in.end], -1
	for position := range s.slots {
		if position > 0 && data[i] != in.separator {
			return false
		}
		slot, start := &s.slots[position], in.skipBlanks(data, i+1)
		if slot.comma == 0 {
			i = in.find(data, start, endsCell|commentMark)
			if data[start] == '"' || i == start && in.separator == ' ' || slot.column != nil && !slot.readText(data[start:i]) {
				return false
			}
			continue
		}
		var r reading
		if r, i = plainNumber(data, start, slot.comma); slot.column != nil && slot.column.expects(r) {
			*slot.value = r
		} else if slot.column != nil || r.ways != bothWays {
			return false
		}
	}
	if data[i] == '\r' && i+1 < len(data) {
		i++
	}
	if data[i] != '\n' || i > maxCellBytes || s.yErr != 0 && s.row[s.yErrIndex()].first < 0 {
		return false
	}

	for j := range s.row {
		r, dst := &s.row[j], &b.columns[j]
		if r.first != r.second {
			if r.first = r.in(s.columns[j].ways); s.columns[j].ways == bothWays {
				dst.addSecond(r.second)
			}
		}
		dst.values = append(dst.values, r.first)
	}
	b.addLine(in.next.line)
	in.next = mark{in.next.offset + i + 1, in.next.line + 1}
	return true
}

// readText reads a date or a known label, and reports whether the cell is one.
func (s *slot) readText(cell []byte) (usual bool) {
	c, r := s.column, s.value
	if c.Date {
		*r = parseDate(cell, c.parser.Dates)
		return c.expects(*r) && !c.parser.isMarkedMissing(cell)
	}
	if usual = r.ways != 0 && c.Levels[int(r.first)] == string(cell); !usual { // labels often come in runs
		r.first, usual = c.codes[string(bytes.TrimSpace(cell))]
		*r = either(r.first, usual, r.first, usual)
	}
	return usual
}

// expects reports whether a reading fits c, shows nothing new about it, and is no missing value.
func (c *column) expects(r reading) bool {
	// Of two values, the first is the larger where the number has a comma.
	if c.ways == bothWays && r.first != r.second && (!c.isAmbiguous() || !c.Date && !c.hasComma && r.first*r.first > r.second*r.second) {
		return false
	}
	missing := c.parser.missingValues
	return r.ways&c.ways == c.ways && (missing == nil || !slices.Contains(missing, r.first) && !slices.Contains(missing, r.second))
}
