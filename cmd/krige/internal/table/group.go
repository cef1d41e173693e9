package table

// A grouper numbers the distinct texts of a column.
type grouper struct {
	Column
	parser *cellParser
	names  []string
	index  map[string]int32 // into names
	last   int32            // the group found last
	bytes  int64            // that the groups take, roughly
}

func newGrouper(c Column, parser *cellParser) *grouper {
	return &grouper{Column: c, parser: parser, index: map[string]int32{}}
}

const (
	noGroup    = -1
	groupBytes = 200 // a Group and its entries in a grouper
)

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
		g.bytes += int64(len(cell)) + groupBytes
	}
	g.last = i
	return i
}

// adopt renumbers the groups of runs from those of another grouper to g's.
func (g *grouper) adopt(runs []run, other *grouper) {
	numbers := make([]int32, len(other.names))
	for i, name := range other.names {
		numbers[i] = g.find([]byte(name))
	}
	for i, r := range runs {
		if r.group != noGroup {
			runs[i].group = numbers[r.group]
		}
	}
}
