package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// An extreme is the least or the greatest value of a column.
type extreme struct {
	value float64
	rows  int
	next  float64 // the nearest other value
}

// least returns the least of the values times sign, which is 1 or -1.
func least(values []float64, stride int, sign float64) extreme {
	e := extreme{value: math.Inf(1), next: math.Inf(1)}
	for i := 0; i < len(values); i += stride {
		switch v := sign * values[i]; {
		case v >= e.next || math.IsNaN(v):
		case v < e.value:
			e = extreme{v, 1, e.value}
		case v == e.value:
			e.rows++
		default:
			e.next = v
		}
	}
	return extreme{sign * e.value, e.rows, sign * e.next}
}

// suspectCodes warns of numbers that look like codes for a date or a missing value.
func suspectCodes(c Column, values []float64, stride int) []string {
	if c.Date {
		return nil
	}
	warnings := packedDates(c, values, stride)
	ends := [2]extreme{least(values, stride, 1), least(values, stride, -1)}
	rows := (len(values) + stride - 1) / stride
	for i, e := range ends {
		// A code at the other end is not to hide this one.
		other := ends[1-i]
		far := other.value
		if isNines(far) && other.value != e.next {
			far = other.next
		}
		if e.standsOut(math.Abs(far-e.next), rows-e.rows) {
			text := strconv.FormatFloat(e.value, 'g', -1, 64)
			warnings = append(warnings, fmt.Sprintf("%s: %s (%s) lies far from all other values%s",
				c, text, count(e.rows, "row"), missingHint([]byte(text))))
		}
	}
	return warnings
}

// packedDates warns of a column in which every number looks like 20191125, so
// that a month's end would be a gap of 70.
func packedDates(c Column, values []float64, stride int) []string {
	const earliest, latest, fewest = 1800_00_00, 2200_00_00, 3
	for i := 0; i < len(values); i += stride {
		v := values[i]
		if !(earliest < v && v < latest) || v != math.Trunc(v) {
			return nil
		}
		if _, ok := (clock{}).on(int(v)/10000, int(v)/100%100, int(v)%100); !ok {
			return nil
		}
	}
	if len(values) <= (fewest-1)*stride {
		return nil
	}
	text := strconv.Itoa(int(values[0]))
	return []string{fmt.Sprintf("%s: values such as %s are read as numbers; if they are dates, write them as %s-%s-%s",
		c, text, text[:4], text[4:6], text[6:])}
}

// standsOut reports whether e is far from the other rows, which have the
// given spread. The more it looks like a code, the less far it need be.
func (e extreme) standsOut(spread float64, others int) bool {
	gap := math.Abs(e.next - e.value)
	switch {
	case others < 3, spread == 0 && others < 2*e.rows: // the second is a column of two levels
		return false
	case !isNines(e.value):
		return others >= 10 && spread > 0 && gap > 100*spread
	case e.value < 0:
		return gap > spread/2
	}
	return gap > 3*spread
}

// isNines reports whether v is written as two or more nines, like -99.9.
func isNines(v float64) bool {
	text := strconv.FormatFloat(math.Abs(v), 'f', -1, 64)
	return len(text) > 1 && strings.Trim(text, "9.") == ""
}
