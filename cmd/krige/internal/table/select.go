package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Selection says which columns to read. It is [Flags] or [Fitted].
type Selection interface {
	// choose finds the columns, or returns a *ColumnError.
	choose(h header) (choice, error)
	// isNamedBy reports whether names are asked for, and h has them all.
	isNamedBy(h header) bool
	// fewest returns a lower bound on the count of columns needed.
	fewest() int
	// check reports whether the columns hold what was expected of them.
	check(t *Table) error
}

// A choice holds positions of columns from 1, or 0 for none.
type choice struct {
	x           []int
	y, yErr, by int
}

// all returns the positions that are chosen.
func (c choice) all() []int {
	return slices.DeleteFunc(append(slices.Clone(c.x), c.y, c.yErr, c.by), func(p int) bool { return p == 0 })
}

// A header describes the columns of a file.
type header struct {
	width     int
	names     []string // nil if the file has none
	inComment bool
}

func (h header) column(position int) Column {
	if position == 0 || h.names == nil {
		return Column{Position: position}
	}
	return Column{Name: h.names[position-1], Position: position}
}

// find returns the positions that have exactly this name, or failing that
// have it in another letter case.
func (h header) find(name string) []int {
	var exact, folded []int
	for i, n := range h.names {
		if n != "" && strings.EqualFold(n, name) {
			if folded = append(folded, i+1); n == name {
				exact = append(exact, i+1)
			}
		}
	}
	if exact != nil {
		return exact
	}
	return folded
}

func (h header) errorf(format string, args ...any) error {
	return &ColumnError{fmt.Sprintf(format, args...), h}
}

// checkDistinct refuses a choice that has a column twice.
func (h header) checkDistinct(c choice) error {
	seen := make([]bool, h.width+1)
	for _, p := range c.all() {
		if seen[p] {
			return h.errorf("%s is chosen twice", h.column(p))
		}
		seen[p] = true
	}
	return nil
}

// Flags selects columns by the text of the command's flags, "" where a flag
// is absent. Each is a name or a number from 1; X may be a list of these and
// of ranges. In a file of two columns X and Y may be left out.
type Flags struct{ X, Y, YErr, By string }

func (f Flags) choose(h header) (c choice, err error) {
	if c.x, err = h.list("--x", f.X); err != nil {
		return c, err
	}
	if c.y, err = h.single("--y", f.Y); err != nil {
		return c, err
	}
	if c.yErr, err = h.single("--yerr", f.YErr); err != nil {
		return c, err
	}
	if c.by, err = h.single("--by", f.By); err != nil {
		return c, err
	}
	if c.x == nil || c.y == 0 {
		if h.width < 2 {
			return c, h.errorf("a fit needs two columns, separated by tabs, semicolons, commas or spaces")
		}
		if h.width > 2 {
			return c, h.errorf("choose the inputs with --x and the output with --y")
		}
		if c.x == nil && c.y == 0 {
			c.y = 2
		}
		if c.x == nil {
			c.x = []int{3 - c.y}
		} else {
			c.y = 3 - c.x[0]
		}
	}
	return c, h.checkDistinct(c)
}

func (f Flags) isNamedBy(h header) bool {
	resolves := func(h header) bool {
		return !slices.ContainsFunc([]string{f.X, f.Y, f.YErr, f.By}, func(text string) bool {
			_, err := h.list("", text)
			return err != nil
		})
	}
	return resolves(h) && !resolves(header{width: h.width})
}

func (Flags) fewest() int { return 2 }

func (Flags) check(*Table) error { return nil }

// single returns the one position that a flag gives, or 0 if it is absent.
func (h header) single(flag, text string) (int, error) {
	positions, err := h.list(flag, text)
	if len(positions) > 1 {
		return 0, h.errorf("%s takes one column, not %s", flag, quote(text))
	}
	if positions == nil {
		return 0, err
	}
	return positions[0], nil
}

// list returns the positions that a flag gives.
func (h header) list(flag, text string) ([]int, error) {
	if text == "" {
		return nil, nil
	}
	var positions []int
	for parts := strings.Split(text, ","); len(parts) > 0 && len(positions) <= h.width; {
		item, n := h.nextItem(parts)
		parts = parts[n:]
		found := h.find(item)
		if len(found) > 1 {
			return nil, h.errorf("%s: %d columns are named %s, so choose by number", flag, len(found), quote(item))
		}
		if found == nil {
			found = h.span(item)
		}
		if found == nil {
			return nil, h.errorf("%s: there is no column %s", flag, quote(item))
		}
		positions = append(positions, found...)
	}
	return positions, nil
}

// nextItem returns the first item of a list that was cut at its commas, and
// how many parts it takes up: more than one for a name with commas of its own.
func (h header) nextItem(parts []string) (item string, n int) {
	item, n = strings.TrimSpace(parts[0]), 1
	for _, name := range h.names {
		k := strings.Count(name, ",") + 1
		if n < k && k <= len(parts) {
			if joined := strings.TrimSpace(strings.Join(parts[:k], ",")); strings.EqualFold(joined, name) {
				item, n = joined, k
			}
		}
	}
	return item, n
}

// span returns the positions of a number or a range such as 1-8, or nil.
func (h header) span(item string) []int {
	from, to, isRange := strings.Cut(item, "-")
	if !isRange {
		to = from
	}
	lo, loErr := strconv.Atoi(from)
	hi, hiErr := strconv.Atoi(to)
	if loErr != nil || hiErr != nil || lo < 1 || hi > h.width {
		return nil
	}
	return sequence(lo, hi)
}

func sequence(lo, hi int) []int {
	var s []int
	for p := lo; p <= hi; p++ {
		s = append(s, p)
	}
	return s
}
