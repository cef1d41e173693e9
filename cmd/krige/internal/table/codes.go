package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// column returns a view of input j, or past the inputs of y and then the error bars.
func (r Rows) column(j, inputs int) linalg.Matrix {
	if j < inputs {
		return linalg.Matrix{Rows: r.X.Rows, Cols: 1, Stride: r.X.Stride, Data: r.X.Data[min(j, len(r.X.Data)):]}
	}
	return linalg.Column([2][]float64{r.Y, r.YErr}[j-inputs])
}

// unpackDate reads a number such as 201512, 20151231 or 2015123123, which may go on to the second.
func unpackDate(v float64) (days float64, ok bool) {
	const earliest, latest = 1500_00_00_000000, 2200_00_00_000000
	if !(1e5 <= v && v < latest) || v != math.Trunc(v) {
		return 0, false
	}
	n := int64(v)
	if n < 1e6 {
		n = 100*n + 1 // a month stands for its first day
	}
	for n < 1e13 {
		n *= 100
	}
	pair := func(unit int64) int { return int(n / unit % 100) }
	t := clock{seconds: (pair(1e4)*60+pair(100))*60 + pair(1)}
	date := t.on(int(n/1e10), pair(1e8), pair(1e6))
	return date.first, date.ways != 0 && earliest < n && n < latest && t.seconds <= secondsPerDay && pair(100) < 60 && pair(1) < 60
}

// countPacked counts the values of input j that are packed dates, and those that are other numbers.
func (t *Table) countPacked(j int) (packed, others int) {
	for i := 0; i < t.X.Rows && others <= packed+100; i++ { // a clear lead ends the count
		if _, ok := unpackDate(t.X.Data[i*t.X.Stride+j]); ok {
			packed++
		} else {
			others++
		}
	}
	return packed, others
}

// unpackDates turns the numbers of input j into dates.
func (t *Table) unpackDates(j int) error {
	for i := range t.X.Rows {
		v := &t.X.Row(i)[j]
		if days, ok := unpackDate(*v); ok {
			*v = days
		} else if !math.IsNaN(*v) {
			return errorAt(t.Inputs[j], t.place(i, *v), "is no packed date such as 201512, 20151231 or 2015123123")
		}
	}
	t.Inputs[j].Date = true
	return nil
}

// place returns the place of a value in row i.
func (t *Table) place(i int, v float64) place {
	if math.Abs(v) >= 1e15 {
		return place{int(t.Lines[i]), fmt.Sprint(v)}
	}
	return place{int(t.Lines[i]), strconv.FormatFloat(v, 'f', -1, 64)}
}

// settlePackedDates unpacks the inputs that hold packed dates, if the notation asks for that.
// If it says nothing they are refused, since as numbers 201512 and 201601 lie 89 apart.
func (t *Table) settlePackedDates() error {
	const fewestToWarn, fewestToRefuse = 3, 10
	for j, c := range t.Inputs {
		switch packed, others := t.countPacked(j); {
		case c.Date || c.Category || t.Notation.Dates == Number:
		case t.Notation.Dates == YMD && packed > others:
			if err := t.unpackDates(j); err != nil {
				return err
			}
		case packed >= fewestToWarn && others == 0:
			err := errorAt(c, t.place(0, t.X.Data[j]), "could be a packed date, like the rest of its column; pass --dates ymd or --dates number")
			if packed >= fewestToRefuse {
				return err
			}
			t.Warnings = append(t.Warnings, err.Error())
		}
	}
	if t.Notation.Dates == YMD && t.X.Rows > 0 && !slices.ContainsFunc(t.Inputs, func(c Column) bool { return c.Date }) {
		return errorAt(t.Inputs[0], t.place(0, t.X.Data[0]), "does not fit --dates ymd, and no input holds dates such as 201512 or 20151231")
	}
	return nil
}

// warnOfTotal warns of a last row whose first input and y are the sums of the other rows.
func (t *Table) warnOfTotal() {
	last, x, y := len(t.Y)-1, 0.0, 0.0
	for i := range last {
		x, y = x+t.X.Data[i*t.X.Stride], y+t.Y[i]
	}
	isNear := func(v, sum float64) bool { return math.Abs(v-sum) < 1e-3*math.Abs(sum) }
	if last >= 4 && isNear(t.X.Row(last)[0], x) && isNear(t.Y[last], y) {
		t.Warnings = append(t.Warnings, fmt.Sprintf("line %d is read as data, but looks like the total of the rows above it", t.Lines[last]))
	}
}

// An extreme is the least or the greatest value of a column.
type extreme struct {
	value, next  float64 // next is the nearest other value
	rows, others int     // that have this value, and another
	firstRow     int     // that has it, counted through all the parts
}

// least returns the least of the values times sign, which is 1 or -1.
func least(sign float64, parts ...linalg.Matrix) extreme {
	e, all := extreme{value: math.Inf(1), next: math.Inf(1)}, 0
	for _, s := range parts {
		for i := 0; i < len(s.Data); i, all = i+s.Stride, all+1 {
			switch v := sign * s.Data[i]; {
			case !(v < e.next): // as for NaN
			case v < e.value:
				e.value, e.next, e.rows, e.firstRow = v, e.value, 1, all
			case v == e.value:
				e.rows++
			default:
				e.next = v
			}
		}
	}
	return extreme{sign * e.value, sign * e.next, e.rows, all - e.rows, e.firstRow}
}

// checkExtremes looks for a value that lies far from the rest of its column,
// here and in earlier rows. It is an error if the value is a usual code for a
// missing one and the rows are observations, and otherwise a warning.
func (t *Table) checkExtremes(earlier Rows) error {
	for j, c := range append(slices.Clone(t.Inputs), t.Target, t.Error) {
		if c.Position == 0 || c.Date || c.Category || slices.Contains(t.Notation.Missing, None) {
			continue
		}
		s, old := t.column(j, len(t.Inputs)), earlier.column(j, len(t.Inputs))
		ends := [2]extreme{least(1, s, old), least(-1, s, old)}
		for k, e := range ends {
			other := ends[1-k]
			if other.isCode() && other.value != e.next {
				other.value = other.next // so that a code at the other end does not hide this one
			}
			if e.firstRow >= t.X.Rows || !e.standsOut(math.Abs(other.value-e.next)) {
				continue
			}
			at := t.place(e.firstRow, e.value)
			err := errorAt(c, at, fmt.Sprintf("(%s) lies far from all other values%s", phrase.Plural(e.rows, "row"), missingHint([]byte(at.text))))
			if e.isCode() && t.Y != nil {
				return fmt.Errorf("%w, and if not, --missing none", err)
			}
			t.Warnings = append(t.Warnings, err.Error())
		}
	}
	return nil
}

// standsOut reports whether e is far from the other rows, which have the
// given spread. The more it looks like a code, the less far it need be.
func (e extreme) standsOut(spread float64) bool {
	gap := math.Abs(e.next - e.value)
	switch {
	case e.others < 3, spread == 0 && e.others < 2*e.rows: // the second is a column of two levels
		return false
	case !e.isCode():
		return e.others >= 10 && spread > 0 && gap > 100*spread
	case e.value <= -99:
		return gap > spread/2
	}
	return gap > 3*spread
}

// isCode reports whether e is a usual code for a missing value: all nines like -99.9, an end
// of the 16-bit integers, another custom, or a fill value such as NetCDF's 9.97e36.
func (e extreme) isCode() bool {
	size := math.Abs(e.value)
	text := strconv.FormatFloat(size, 'f', -1, 64)
	return len(text) > 1 && strings.Trim(text, "9.") == "" || size >= 1e20 && size > 1e9*math.Abs(e.next) ||
		slices.Contains([]float64{-32768, -32767, 32767, 65535, -999.25, -888, -8888, -7777, -9.99e8}, e.value)
}
