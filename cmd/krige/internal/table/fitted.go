package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/krige/krige/linalg/phrase"
)

// Fitted selects the columns that a model was fitted to: by their names, or
// by their positions where the file or the model has none.
type Fitted struct {
	X []Column
	// Y is nil for a table of points, and YErr for a model without error bars.
	// Points have error bars only if the header has their name.
	Y, YErr *Column

	Flags     Flags // its X, Y and YErr overrule the model's names
	NewLevels bool  // a category may have labels that the model has not seen
	Earlier   Rows  // the model's own, beside which a code for a missing value stands out
}

// required returns the inputs, and for observations y and any error bars.
func (f Fitted) required() []Column {
	columns := slices.Clone(f.X)
	for _, c := range []*Column{f.Y, f.YErr} {
		if c != nil && f.Y != nil {
			columns = append(columns, *c)
		}
	}
	return columns
}

// overruled returns the position that the flags give for each required column, or 0.
func (f Fitted) overruled(h header) ([]int, error) {
	c, err := f.Flags.positions(h)
	if err == nil && c.x != nil && len(c.x) != len(f.X) {
		err = h.errorf("--x gives %s, but the model has %s", phrase.Plural(len(c.x), "column"), phrase.Plural(len(f.X), "input"))
	}
	positions := append(make([]int, len(f.X)), c.y, c.yErr)
	copy(positions, c.x)
	return positions, err
}

func (f Fitted) choose(h header) (choice, error) {
	positions, err := f.overruled(h)
	if err := cmp.Or(err, f.locate(h, positions)); err != nil {
		return choice{}, err
	}
	n := len(f.X)
	c := choice{x: positions[:n], y: positions[n], yErr: positions[n+1], inputs: f.X, fixedLevels: !f.NewLevels}
	if f.Y == nil && f.YErr != nil {
		if found := h.find(f.YErr.Name); len(found) == 1 && !slices.Contains(c.x, found[0]) {
			c.yErr = found[0]
		}
	}
	return c, h.checkDistinct(c)
}

// locate fills in those positions of the required columns that are 0.
func (f Fitted) locate(h header, positions []int) error {
	required := f.required()
	namedInputs, matched, placed := 0, false, true
	for i, c := range required {
		if c.Name != "" && i < len(f.X) {
			namedInputs++
		}
		matched = matched || h.find(c.Name) != nil
		placed = placed && 1 <= c.Position && c.Position <= h.width
	}
	// Several inputs could be mixed up, so any header must have their names. With
	// one, the header of a lone column does not matter, nor does a comment without the names.
	byName := h.names != nil && (matched || namedInputs > 1 || h.width > 1 && !h.inComment)
	inOrder := h.width == len(required) && (f.Y == nil || !placed)
	for i, c := range required {
		switch found := h.find(c.Name); {
		case positions[i] != 0:
		case len(found) == 1:
			positions[i] = found[0]
		case len(found) > 1 && !slices.Contains(found, c.Position):
			return h.errorf("%d columns have the model's name %s", len(found), phrase.Quote(c.Name))
		case found == nil && byName && c.Name != "":
			flag := [...]string{"--x", "--y", "--yerr"}[max(0, i+1-len(f.X))]
			return h.errorf("the model's column %s is absent: say with %s what to use, in the model's order", phrase.Quote(c.Name), flag)
		case found == nil && inOrder:
			positions[i] = i + 1
		case c.Position < 1:
			return h.errorf("the model needs just its %s, in order", phrase.Plural(len(required), "column"))
		case c.Position > h.width:
			return h.errorf("the model needs column %d", c.Position)
		default:
			positions[i] = c.Position
		}
	}
	return nil
}

func (f Fitted) isNamedBy(h header) bool {
	positions, err := f.overruled(h)
	named := f.Flags.isNamedBy(h)
	for i, c := range f.required() {
		if c.Name != "" && positions[i] == 0 {
			if named = true; h.find(c.Name) == nil {
				return false
			}
		}
	}
	return named && err == nil
}

func (f Fitted) fewest() int { return len(f.required()) }

// finish refuses dates for numbers and numbers for dates: a year such as 2019
// would pass for a day in 1975.
func (f Fitted) finish(t *Table) error {
	noun := map[bool]string{false: "numbers", true: "dates"}
	got := append(slices.Clone(t.Inputs), t.Target, t.Error)
	for j, want := range f.required() {
		switch {
		case got[j].Date == want.Date, t.X.Rows == 0:
		case want.Name == "" && want.Position == 0: // a model saved by a program need not say what it holds
		case want.Date && j < len(f.X) && t.Notation.Dates == YMD:
			if err := t.unpackDates(j); err != nil {
				return err
			}
		default:
			return fmt.Errorf("%s holds %s from line %d, but the model was fitted to %s; dates such as 20191125 need --dates ymd",
				got[j], noun[got[j].Date], t.FirstLine, noun[want.Date])
		}
	}
	return t.checkExtremes(f.Earlier)
}
