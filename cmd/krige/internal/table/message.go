package table

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg/message"
)

// quote returns a user's text for a message: quoted, with control codes
// escaped, and cut short if it is long.
func quote(text string) string {
	const longest = 120
	if len(text) > longest {
		return strconv.Quote(text[:longest]) + "…"
	}
	return strconv.Quote(text)
}

// printable is like quote, but leaves text that needs no escape as it is.
func printable(text string) string {
	if q := quote(text); q != `"`+text+`"` {
		return q
	}
	return text
}

// count returns a phrase such as "1 row" or "2 rows".
func count(n int, noun string) string { return message.Format("%v %v(s)", n, noun) }

// A place is a cell that a message may have to point to.
type place struct {
	line int
	text string
}

// errorAt returns an error about a cell; the complaint follows its text.
func errorAt(c Column, p place, complaint string) error {
	where := "column " + strconv.Itoa(c.Position)
	if c.Name != "" {
		where += " (" + printable(c.Name) + ")"
	}
	return fmt.Errorf("line %d, %s: %s %s", p.line, where, quote(p.text), complaint)
}

// A ColumnError reports a selection that does not suit the file.
type ColumnError struct {
	problem string
	header  header
}

// Error states the problem and lists the file's columns.
func (e *ColumnError) Error() string {
	const mostListed = 200
	h := e.header
	if h.names == nil {
		return fmt.Sprintf("%s; the file has %s and no header", e.problem, count(h.width, "column"))
	}
	var list []string
	for i, name := range h.names[:min(h.width, mostListed)] {
		list = append(list, strconv.Itoa(i+1)+" "+quote(name))
	}
	if h.width > mostListed {
		list = append(list, fmt.Sprintf("and %d more", h.width-mostListed))
	}
	return e.problem + "; the columns are " + strings.Join(list, ", ")
}
