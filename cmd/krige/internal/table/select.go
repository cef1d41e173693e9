package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg/phrase"
)

// A Selection says which columns to read. It is [Flags] or [Fitted].
type Selection interface {
	// choose finds the columns, or returns a *ColumnError.
	choose(h header) (choice, error)
	// isNamedBy reports whether names are asked for, and h has them all.
	isNamedBy(h header) bool
	// fewest returns a lower bound on the count of columns needed.
	fewest() int
	// finish checks the values that were read, and turns packed dates into days.
	finish(t *Table) error
}

// A choice holds positions of columns from 1, or 0 for none.
type choice struct {
	x           []int
	y, yErr, by int

	inputs      []Column // for each of x, its role and its known levels
	fixedLevels bool     // any other label is an error
	fromFlags   bool     // the user chose the roles, so a message may offer another
}

// yErrIndex returns the index of the error bars among all that are chosen.
func (c *choice) yErrIndex() int { return len(c.x) + min(c.y, 1) }

// all returns the positions that are chosen.
func (c choice) all() []int {
	return slices.DeleteFunc(append(slices.Clone(c.x), c.y, c.yErr, c.by), func(p int) bool { return p == 0 })
}

// A header describes the columns of a file.
type header struct {
	width     int
	names     []string // nil if the file has none
	inComment bool

	exact, folded map[string][]int // the positions of each name, as it is and in lower case
	mostCommas    int              // in any name
}

func newHeader(names []string, inComment bool) header {
	h := header{width: len(names), names: names, inComment: inComment, exact: map[string][]int{}, folded: map[string][]int{}}
	for i, name := range names {
		if name != "" {
			h.exact[name], h.folded[fold(name)] = append(h.exact[name], i+1), append(h.folded[fold(name)], i+1)
			h.mostCommas = max(h.mostCommas, strings.Count(name, ","))
		}
	}
	return h
}

// fold returns a name in one letter case. Bytes that are not UTF-8 stay distinct.
func fold(name string) string { return strings.ToLower(strings.ToUpper(phrase.ValidUTF8(name))) }

func (h header) column(position int) Column {
	if h.names == nil {
		return Column{Position: position}
	}
	return Column{Name: h.names[position-1], Position: position}
}

// find returns the positions that have exactly this name, or failing that
// have it in another letter case.
func (h header) find(name string) []int {
	if found := h.exact[name]; found != nil {
		return found
	}
	return h.folded[fold(name)]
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

// Flags selects columns by the text of the command's flags, "" where a flag is absent.
// Each is a name or a number from 1. The inputs are X, then Drift, then Category, and these
// may be lists and ranges. In a file of two columns X and Y may be left out.
type Flags struct{ X, Drift, Category, Y, YErr, By string }

// positions returns the columns that X, Y, YErr and By give.
func (f Flags) positions(h header) (c choice, err error) {
	var errs [4]error
	c.x, errs[0] = h.list("--x", f.X)
	c.y, errs[1] = h.single("--y", f.Y)
	c.yErr, errs[2] = h.single("--yerr", f.YErr)
	c.by, errs[3] = h.single("--by", f.By)
	return c, cmp.Or(errs[:]...)
}

func (f Flags) choose(h header) (choice, error) {
	c, err := f.positions(h)
	drift, driftErr := h.list("--drift", f.Drift)
	categories, categoryErr := h.list("--category", f.Category)
	if err := cmp.Or(err, driftErr, categoryErr); err != nil {
		return c, err
	}
	if c.x == nil || c.y == 0 {
		if h.width < 2 {
			return c, h.errorf("a fit needs two columns, separated by tabs, semicolons, commas or spaces")
		}
		if h.width > 2 {
			return c, h.errorf("choose the inputs with --x and the output with --y")
		}
		if c.x == nil {
			c.x = []int{3 - cmp.Or(c.y, 2)}
		}
		c.y = 3 - c.x[0]
	}
	c.inputs = slices.Concat(make([]Column, len(c.x)),
		slices.Repeat([]Column{{Drift: true}}, len(drift)), slices.Repeat([]Column{{Category: true}}, len(categories)))
	c.x, c.fromFlags = slices.Concat(c.x, drift, categories), true
	return c, h.checkDistinct(c)
}

func (f Flags) isNamedBy(h header) bool {
	resolves := func(h header) bool {
		return !slices.ContainsFunc([]string{f.X, f.Drift, f.Category, f.Y, f.YErr, f.By}, func(text string) bool {
			_, err := h.list("", text)
			return err != nil
		})
	}
	return resolves(h) && !resolves(header{width: h.width})
}

func (Flags) fewest() int { return 2 }

func (Flags) finish(t *Table) error {
	t.warnOfTotal()
	return cmp.Or(t.settlePackedDates(), t.checkExtremes(Rows{}))
}

// single returns the one position that a flag gives, or 0 if it is absent.
func (h header) single(flag, text string) (int, error) {
	positions, err := h.list(flag, text)
	if len(positions) > 1 {
		hint := map[string]string{"--y": "; to fit several together, stack them in one column, and choose a column of their names with --category"}
		return 0, h.errorf("%s takes one column, not %s%s", flag, phrase.Quote(text), hint[flag])
	}
	return append(positions, 0)[0], err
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
			return nil, h.errorf("%s: %d columns are named %s, so choose by number", flag, len(found), phrase.Quote(item))
		}
		if found == nil {
			found = h.span(item)
		}
		if found == nil {
			return nil, h.errorf("%s: there is no column %s", flag, phrase.Quote(item))
		}
		positions = append(positions, found...)
	}
	return positions, nil
}

// nextItem returns the first item of a list that was cut at its commas, and
// how many parts it takes up: more than one for a name with commas of its own.
func (h header) nextItem(parts []string) (item string, n int) {
	for n = min(len(parts), h.mostCommas+1); ; n-- {
		if item = strings.TrimSpace(strings.Join(parts[:n], ",")); n == 1 || h.find(item) != nil {
			return item, n
		}
	}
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
	var s []int
	for p := lo; p <= hi; p++ {
		s = append(s, p)
	}
	return s
}
