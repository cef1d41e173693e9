package chart

import (
	"slices"
	"strconv"
	"unicode/utf8"
)

// A style holds the parameters of an ANSI code that selects how text appears.
type style string

// Faint is a middle grey, for light and dark terminals alike.
const (
	plain style = ""
	bold  style = "1"
	faint style = "38;5;244"
)

// nearestStyle picks from the terminal's cube of colours, whose six levels are
// 0, 95, 135, 175, 215 and 255.
func nearestStyle(rgb color) style {
	index := 0
	for _, c := range rgb {
		index *= 6
		if c >= 48 {
			index += max((int(c)-35)/40, 1)
		}
	}
	return style("38;5;" + strconv.Itoa(16+index))
}

type cell struct {
	glyph rune
	style style
}

// A sheet is rows of cells. What is drawn outside it is dropped.
type sheet [][]cell

func newSheet(width, height int) sheet {
	s := make(sheet, height)
	for row := range s {
		s[row] = slices.Repeat([]cell{{glyph: ' '}}, width)
	}
	return s
}

func (s sheet) width() int {
	if len(s) == 0 {
		return 0
	}
	return len(s[0])
}

func (s sheet) holds(col, row int) bool {
	return 0 <= row && row < len(s) && 0 <= col && col < len(s[row])
}

func (s sheet) glyph(col, row int) rune {
	if !s.holds(col, row) {
		return ' '
	}
	return s[row][col].glyph
}

func (s sheet) set(col, row int, glyph rune, st style) {
	if s.holds(col, row) {
		s[row][col] = cell{glyph, st}
	}
}

// write puts printable text on a row, and returns the column after it.
func (s sheet) write(col, row int, text string, st style) int {
	for _, r := range text {
		s.set(col, row, r, st)
		col++
	}
	return col
}

func (s sheet) paste(left, top int, other sheet) {
	for row, cells := range other {
		for col, c := range cells {
			s.set(left+col, top+row, c.glyph, c.style)
		}
	}
}

// trim drops the empty rows at the bottom.
func (s *sheet) trim() {
	for len(*s) > 0 && len(trimSpaces((*s)[len(*s)-1])) == 0 {
		*s = (*s)[:len(*s)-1]
	}
}

// trimSpaces returns a row without the spaces at its end.
func trimSpaces(row []cell) []cell {
	for len(row) > 0 && row[len(row)-1].glyph == ' ' {
		row = row[:len(row)-1]
	}
	return row
}

// bytes returns the lines of s. Each ends in the plain style.
func (s sheet) bytes(colored bool) []byte {
	var out []byte
	current := plain
	for _, row := range s {
		for _, c := range slices.Concat(trimSpaces(row), []cell{{glyph: '\n'}}) {
			if colored && c.style != current {
				current = c.style
				out = append(out, "\x1b[0"...)
				if current != plain {
					out = append(append(out, ';'), current...)
				}
				out = append(out, 'm')
			}
			out = utf8.AppendRune(out, c.glyph)
		}
	}
	return out
}
