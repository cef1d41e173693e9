package table

import "slices"

// decimalWays gives the way to read numbers for each [Notation.Decimal].
var decimalWays = map[string]ways{Point: decimalPoint, Comma: decimalComma}

// isMarkOpen reports whether some column of numbers has not yet shown its decimal mark.
func (r *reader) isMarkOpen() bool {
	return slices.ContainsFunc(r.columns, func(c column) bool { return c.ways == bothWays && !c.Date && c.codes == nil })
}

// unusedColumns watches the columns that are not used for their decimal marks, in case
// one that is used can be read both ways. For each column of the file it holds the ways
// that have fitted so far, perhaps with sawComma. No way fits a column that is used.
type unusedColumns []ways

// sawComma marks a column in which a number that can be read both ways has a comma.
const sawComma ways = 4

// add looks at a row. A column that shows text or a decimal point, or that the
// row lacks, is watched no longer, so in most files this soon costs little.
func (u unusedColumns) add(cells [][]byte) {
	for j, w := range u {
		switch {
		case w&decimalComma == 0:
		case j >= len(cells):
			u[j] = 0
		case !isMissing(cells[j]):
			r := parseNumber(cells[j])
			if u[j] &= r.ways | sawComma; r.first != r.second && slices.Contains(cells[j], ',') {
				u[j] |= sawComma
			}
		}
	}
}

// decimalMark returns the way to read a column that fits both, or 0 if there is no telling, and
// how many columns need each mark. Columns that disagree decide only by more than two to one.
func (r *reader) decimalMark() (way ways, points, commas int) {
	columns, hasComma := map[ways]int{}, false
	for _, w := range r.unused {
		columns[w&bothWays]++
		hasComma = hasComma || w&decimalComma != 0 && w&sawComma != 0
	}
	for _, c := range r.columns {
		if !c.Date {
			columns[c.ways], hasComma = columns[c.ways]+1, hasComma || c.hasComma
		}
	}
	points, commas = columns[decimalPoint], columns[decimalComma]
	switch remembered, separator := decimalWays[r.options.Remembered.Decimal], r.layout.separator; {
	case commas > 2*points:
		way = decimalComma
	case points > 2*commas:
		way = decimalPoint
	case remembered == decimalComma && separator == ',' && !hasComma:
		// The separator speaks for points, and the model for commas.
	case remembered != 0:
		way = remembered
	case separator == ',', separator != ';' && commas == 0 && !hasComma:
		way = decimalPoint
	}
	return way, points, commas
}
