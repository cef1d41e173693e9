package table

import (
	"bytes"
	"errors"
	"slices"
)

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
