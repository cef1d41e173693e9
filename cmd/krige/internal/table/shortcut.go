package table

// A shortcut reads the usual row in one pass, where the scanner and the columns
// take two: its used cells are like -12.5, it has no quote or #, and it shows
// nothing new about any column. Any other row is left to them.
type shortcut struct {
	*reader
	slots []int     // for each column of the file, its index in reader.columns, or else unused or watched
	row   []reading // for each of reader.columns

	wait, pause int // rows to pass over after a miss, and how many the last one cost
}

// The slots of columns that are not kept. The survey needs to see the watched.
const unused, watched = -1, -2

func newShortcut(r *reader) *shortcut {
	return &shortcut{reader: r, slots: make([]int, r.layout.header.width), row: make([]reading, len(r.columns))}
}

// addRows reads the usual rows from the scanner's place on that start before
// end. In a file without any it soon tries only rarely.
func (s *shortcut) addRows(b *block, in *scanner, end int) {
	const longestPause = 255
	if s.wait > 0 {
		s.wait--
		return
	}
	s.pause = min(2*s.pause+1, longestPause)
	if s.prepare(in) {
		for in.next.offset < end && s.addRow(b, in) {
			s.pause = 0
		}
	}
	s.wait = s.pause
}

// prepare fills the slots, and reports whether the columns allow the shortcut.
func (s *shortcut) prepare(in *scanner) bool {
	for position := range s.slots {
		s.slots[position] = unused
	}
	undecided := false
	for j, c := range s.columns {
		if !c.typed || c.Date || c.ways == decimalComma {
			return false
		}
		s.slots[c.Position-1], undecided = j, undecided || c.ways == bothWays
	}
	if undecided {
		for _, w := range s.others.watched {
			s.slots[w.index] = watched
		}
	}
	return in.separator != '|'
}

// addRow reads the next row, or reports false and changes nothing.
func (s *shortcut) addRow(b *block, in *scanner) bool {
	data, i := in.buf[in.next.offset:in.end], 0
	var group []byte
	for position, j := range s.slots {
		if position > 0 {
			if data[i] != in.separator {
				return false
			}
			i++
		}
		start := in.skipBlanks(data, i)
		if j == unused {
			if i = in.find(data, start, endsCell|hash); data[start] == '"' || i == start && in.separator == ' ' {
				return false
			}
			if position == s.by-1 {
				group = trim(data[start:i])
			}
			continue
		}
		var r reading
		if r, i = plainNumber(data, start); r.ways == 0 {
			return false
		}
		if j == watched && r.ways != bothWays || j != watched && !s.columns[j].expects(r) {
			return false
		}
		if j != watched {
			s.row[j] = r
		}
	}
	if data[i] == '\r' && i+1 < len(data) {
		i++
	}
	if data[i] != '\n' || i > maxCellBytes || s.yErr != 0 && s.row[len(s.row)-1].first < 0 {
		return false
	}

	for j, r := range s.row {
		dst := &b.columns[j]
		if r.first != r.second && s.columns[j].ways == bothWays {
			dst.doubt(r.second)
		}
		dst.values = append(dst.values, r.first)
	}
	if s.groups == nil {
		b.addRow(0)
	} else {
		b.addRow(s.groups.find(group))
	}
	in.next = mark{in.next.offset + i + 1, in.next.line + 1}
	return true
}

// expects reports whether a number is no news to c, and no missing value.
func (c *column) expects(r reading) bool {
	for _, missing := range c.parser.missingValues {
		if r.first == missing || r.second == missing {
			return false
		}
	}
	return c.ways != bothWays || r.ways == bothWays && (c.doubted() || r.first == r.second)
}

// plainNumber reads a number such as -12.5 at data[i], if there is one, as
// [parseNumber] would, and returns its end.
func plainNumber(data []byte, i int) (r reading, end int) {
	sign := 1.0
	if data[i] == '-' {
		sign, i = -1, i+1
	}
	point, mantissa := scanDigits(data, i, 0)
	end, decimals, w := point, 0, bothWays
	if data[point] == '.' {
		end, mantissa = scanDigits(data, point+1, mantissa)
		decimals, w = end-point-1, decimalPoint
	}
	if point == i || point-i+decimals > maxDigits {
		return reading{}, end
	}
	v := sign * quotient(mantissa, powersOfTen[decimals])
	if decimals == 3 && isLeadingGroup(data[i:point]) {
		return reading{bothWays, v, sign * float64(mantissa)}, end
	}
	return oneValue(w, v), end
}
