package table

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg/phrase"
)

// A place is a cell that a message may have to point to.
type place struct {
	line int
	text string
}

// errorAt returns an error about a cell; the complaint follows its text.
func errorAt(c Column, p place, complaint string) error {
	where := "column " + strconv.Itoa(c.Position)
	if c.Name != "" {
		where += " (" + c.String() + ")"
	}
	return fmt.Errorf("line %d, %s: %s %s", p.line, where, phrase.Quote(p.text), complaint)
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
		return fmt.Sprintf("%s; the file has %s and no header", e.problem, phrase.Plural(h.width, "column"))
	}
	var list []string
	for i, name := range h.names[:min(h.width, mostListed)] {
		list = append(list, strconv.Itoa(i+1)+" "+phrase.Quote(name))
	}
	if h.width > mostListed {
		list = append(list, fmt.Sprintf("and %d more", h.width-mostListed))
	}
	return e.problem + "; the columns are " + strings.Join(list, ", ")
}
