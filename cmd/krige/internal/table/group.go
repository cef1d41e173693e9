package table

// A grouper numbers the distinct texts of a column.
type grouper struct {
	Column
	parser *cellParser
	names  []string
	index  map[string]int // into names
	ofRow  []int          // noGroup where the cell is missing
}

const noGroup = -1

// add appends the cell on the given line.
func (g *grouper) add(cell []byte, line int) error {
	if len(cell) > maxCellBytes {
		return cellTooLong(g.Column, cell, line)
	}
	g.ofRow = appendDoubling(g.ofRow, g.find(cell))
	return nil
}

func (g *grouper) find(cell []byte) int {
	// The rows of a group mostly come together.
	if n := len(g.ofRow); n > 0 {
		if last := g.ofRow[n-1]; last != noGroup && g.names[last] == string(cell) {
			return last
		}
	}
	if i, ok := g.index[string(cell)]; ok {
		return i
	}
	if isMissing(cell) || g.parser.isMarkedMissing(cell) {
		return noGroup
	}
	name := string(cell)
	g.index[name] = len(g.names)
	g.names = append(g.names, name)
	return len(g.names) - 1
}
