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
	slots []slot // for each column of the file

	wait, pause int // rows to pass over after a miss, and how many the last one cost
}

// A slot says what to do with a cell. It is zero for one that is passed over.
type slot struct {
	column *column // nil for one that is only watched for its decimal mark
	comma  byte    // as plainNumber takes it, or 0 if the cell is no number
}

// addRows reads the usual rows from the scanner's place on. In a file
// without any it soon tries only rarely.
func (s *fastPath) addRows(in *scanner) {
	const longestPause = 255
	if s.wait--; s.wait >= 0 {
		return
	}
	s.pause = min(2*s.pause+1, longestPause)
	for ready := s.prepare(in); ready && in.next.offset < in.end && s.addRow(in); {
		s.pause = 0
	}
	s.wait = s.pause
	for j, rows := 0, len(s.lines); j < len(s.columns); j++ { // takes back the start of an unusual row
		c := &s.columns[j]
		c.values, c.second = c.values[:rows], c.second[:min(rows, len(c.second))]
	}
}

// prepare fills the slots, and reports whether the columns allow the fast path.
func (s *fastPath) prepare(in *scanner) bool {
	clear(s.slots)
	for j := range s.columns {
		c := &s.columns[j]
		switch s.slots[c.Position-1] = (slot{c, ','}); {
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

// addRow reads the next row, or reports false once it may have added some of its values.
func (s *fastPath) addRow(in *scanner) bool {
	data, i := in.buf[:in.end], in.next.offset-1
	for position, slot := range s.slots {
		if position > 0 && data[i] != in.separator {
			return false
		}
		var r reading
		c, start := slot.column, in.skipBlanks(data, i+1)
		if slot.comma != 0 {
			r, i = plainNumber(data, start, slot.comma)
		} else if i = in.find(data, start, endsCell|commentMark); data[start] == '"' || i == start && in.separator == ' ' {
			return false
		} else if c != nil {
			r = c.readText(data[start:i])
		}
		switch {
		case c != nil && r.first == r.second && r.ways&c.ways == c.ways && c.parser.missingValues == nil: // the usual case, at once
		case c == nil && (slot.comma == 0 || r.ways == bothWays):
			continue
		case c == nil || !c.expects(r):
			return false
		case c.ways == bothWays && r.first != r.second:
			c.addSecond(r.second)
		default:
			r.first = r.in(c.ways)
		}
		c.values = append(c.values, r.first)
	}
	if data[i] == '\r' && i+1 < len(data) {
		i++
	}
	if data[i] != '\n' || i-in.next.offset > maxCellBytes || s.yErr != 0 && s.columns[s.yErrIndex()].values[len(s.lines)] < 0 {
		return false
	}
	s.addLine(in.next.line)
	in.next = mark{i + 1, in.next.line + 1}
	return true
}

// readText reads a date or a known label. Anything else has no way to be read.
func (c *column) readText(cell []byte) reading {
	switch last := len(c.values) - 1; {
	case c.Date && c.parser.isMarkedMissing(cell):
		return reading{}
	case c.Date:
		return parseDate(cell, c.parser.Dates)
	case last >= 0 && c.values[last] >= 0 && c.Levels[int(c.values[last])] == string(cell): // labels often come in runs
		return oneValue(bothWays, c.values[last])
	}
	code, known := c.codes[string(bytes.TrimSpace(cell))]
	return either(code, known, code, known)
}

// expects reports whether a reading fits c, shows nothing new about it, and is no missing value.
func (c *column) expects(r reading) bool {
	// Of two values, the first is the larger where the number has a comma.
	if c.ways == bothWays && r.first != r.second && (!c.isAmbiguous() || !c.Date && !c.hasComma && r.first*r.first > r.second*r.second) {
		return false
	}
	missing := c.parser.missingValues
	return r.ways&c.ways == c.ways && (missing == nil || c.codes != nil || !slices.Contains(missing, r.first) && !slices.Contains(missing, r.second))
}
