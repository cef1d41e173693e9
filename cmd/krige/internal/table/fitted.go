package table

import (
	"fmt"
	"slices"
)

// Fitted selects the columns that a model was fitted to: by their names, or
// by their positions where the file or the model has none. A file of just the
// inputs is taken in order. Y and YErr are nil where they are not wanted.
type Fitted struct {
	X       []Column
	Y, YErr *Column
}

// wanted returns the inputs, then the output and the error bars if wanted.
func (f Fitted) wanted() []Column {
	columns := slices.Clone(f.X)
	for _, c := range []*Column{f.Y, f.YErr} {
		if c != nil {
			columns = append(columns, *c)
		}
	}
	return columns
}

func (f Fitted) choose(h header) (choice, error) {
	positions, err := f.positions(h)
	if err != nil {
		return choice{}, err
	}
	c := choice{x: positions[:len(f.X)]}
	if f.Y != nil {
		c.y = positions[len(f.X)]
	}
	if f.YErr != nil {
		c.yErr = positions[len(positions)-1]
	}
	return c, h.checkDistinct(c)
}

// positions returns the position of each wanted column.
func (f Fitted) positions(h header) ([]int, error) {
	wanted := f.wanted()
	matched, misplaced, unplaced := false, false, false
	for i, c := range wanted {
		found := h.find(c.Name)
		matched = matched || found != nil
		misplaced = misplaced || found != nil && !slices.Contains(found, i+1)
		unplaced = unplaced || c.Name == "" && c.Position == 0
	}
	if h.width == len(wanted) && !misplaced && (len(wanted) == len(f.X) || unplaced) {
		return sequence(1, h.width), nil
	}
	// A comment with none of the names is taken for prose.
	byName := h.names != nil && (matched || !h.inComment)
	positions := make([]int, len(wanted))
	for i, c := range wanted {
		found := h.find(c.Name)
		switch {
		case len(found) == 1:
			positions[i] = found[0]
		case len(found) > 1 && !slices.Contains(found, c.Position):
			return nil, h.errorf("%d columns have the model's name %s", len(found), quote(c.Name))
		case found == nil && byName && c.Name != "":
			return nil, h.errorf("the model's column %s is absent", quote(c.Name))
		case c.Position < 1:
			return nil, h.errorf("the model needs just its %s, in order", count(len(wanted), "column"))
		case c.Position > h.width:
			return nil, h.errorf("the model needs column %d", c.Position)
		default:
			positions[i] = c.Position
		}
	}
	return positions, nil
}

func (f Fitted) isNamedBy(h header) bool {
	named := false
	for _, c := range f.wanted() {
		if c.Name != "" && h.find(c.Name) == nil {
			return false
		}
		named = named || c.Name != ""
	}
	return named
}

func (f Fitted) fewest() int { return len(f.wanted()) }

// check refuses dates for numbers and numbers for dates: a year such as 2019
// would pass for a day in 1975.
func (f Fitted) check(t *Table) error {
	if t.X.Rows == 0 {
		return nil
	}
	noun := map[bool]string{false: "numbers", true: "dates"}
	got := append(slices.Clone(t.Inputs), t.Target)
	for i, want := range f.wanted()[:len(f.X)+min(len(t.Y), 1)] {
		// A model that was not fitted to a table does not say what it holds.
		if known := want != (Column{}); known && got[i].Date != want.Date {
			return fmt.Errorf("%s holds %s from line %d, but the model was fitted to %s", got[i], noun[got[i].Date], t.FirstLine, noun[want.Date])
		}
	}
	return nil
}
