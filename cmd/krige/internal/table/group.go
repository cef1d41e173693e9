package table

// A grouper numbers the distinct texts of a column.
type grouper struct {
	Column
	parser *cellParser
	names  []string
	index  map[string]int32 // into names
	last   int32            // the group found last
}

const noGroup = -1

// find returns the number of a cell's group, or noGroup if it is missing.
func (g *grouper) find(cell []byte) int32 {
	// The rows of a group mostly come together.
	if g.names != nil && g.names[g.last] == string(cell) {
		return g.last
	}
	i, ok := g.index[string(cell)]
	if !ok {
		if isMissing(cell) || g.parser.isMarkedMissing(cell) {
			return noGroup
		}
		i = int32(len(g.names))
		g.names = append(g.names, string(cell))
		g.index[g.names[i]] = i
	}
	g.last = i
	return i
}
