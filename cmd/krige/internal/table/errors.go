package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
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

// checkIsText refuses a file by its first bytes, naming the formats in which
// tables often come.
func checkIsText(start []byte) error {
	const compressed = `compressed; unpack it, or pipe it in under the name "-"`
	for _, format := range [...]struct{ magic, advice string }{
		{"\x1f\x8b", compressed},
		{"\xfd7zXZ", compressed},
		{"\x28\xb5\x2f\xfd", compressed},
		{"PK\x03\x04", "a workbook or a zip archive; save its table as CSV"},
		{"\xd0\xcf\x11\xe0", "a workbook; save its table as CSV"},
		{"SIMPLE  =", "FITS; save its table as CSV"},
		{"PAR1\x15", "Parquet; save its table as CSV"},
		{"\xff\xfe", "UTF-16; save it as UTF-8"},
		{"\xfe\xff", "UTF-16; save it as UTF-8"},
	} {
		if bytes.HasPrefix(start, []byte(format.magic)) {
			return errors.New("the file is " + format.advice)
		}
	}
	const enough = 16 // further on, it may be a stray byte in a column that is not used
	if slices.Contains(start[:min(enough, len(start))], 0) {
		return errors.New("the file is UTF-16, or not text; save it as UTF-8")
	}
	return nil
}
