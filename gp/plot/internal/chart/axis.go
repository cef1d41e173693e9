package chart

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// An Axis maps a range of values to a side of a panel.
type Axis struct {
	Label    string
	Lo, Hi   float64 // must differ; see Padded
	Date     bool    // values are days since 1970
	Reversed bool
}

// Padded returns a with a margin of the given share of its range at each end.
// A range too narrow to divide is opened around its value.
func (a Axis) Padded(share float64) Axis {
	margin := 2 * share * a.halfRange()
	size := max(math.Abs(a.Lo), math.Abs(a.Hi))
	switch {
	case size < 1e-290: // steps would be subnormal
		margin = 1
	case a.halfRange() > 2e-15*size:
	case a.Date:
		margin = max(1, 1e-6*size)
	default:
		margin = size / 10
	}
	a.Lo, a.Hi = max(a.Lo-margin, -math.MaxFloat64), min(a.Hi+margin, math.MaxFloat64)
	return a
}

// halfRange returns half of Hi − Lo. Unlike the whole, it cannot overflow.
func (a *Axis) halfRange() float64 { return a.Hi/2 - a.Lo/2 }

// Share returns how far along the axis v lies, from 0 to 1.
func (a *Axis) Share(v float64) float64 {
	share := min(max((v/2-a.Lo/2)/a.halfRange(), 0), 1)
	if a.Reversed {
		return 1 - share
	}
	return share
}

// side is −1 for a value before the start of the axis, 1 for one past its end,
// and otherwise 0.
func (a Axis) side(v float64) float64 {
	if a.Lo <= v && v <= a.Hi {
		return 0
	}
	return 2*a.Share(v) - 1
}

// At returns the value at a share of the way from Lo to Hi.
func (a Axis) At(share float64) float64 {
	half := share * a.halfRange()
	return min(a.Lo+half+half, a.Hi)
}

type tick struct {
	value float64
	label string
}

// A ruler is a set of ticks at round values.
type ruler struct {
	ticks []tick
	step  float64 // from tick to tick; nominal for months and years
	note  string  // what the labels leave out, to follow the axis's label
}

// widest returns the length of the longest label.
func (r ruler) widest() int {
	n := 0
	for _, t := range r.ticks {
		n = max(n, len(t.label))
	}
	return n
}

// caption returns the axis's label and the ruler's note in about limit characters.
func (r ruler) caption(a Axis, limit int) string {
	return strings.TrimSpace(Printable(a.Label, max(limit-len(r.note), 1)) + r.note)
}

// maxTicks bounds the ticks of the finest ruler that is tried.
const maxTicks = 24

// ruler returns the finest ruler, of at least two ticks, whose labels fit on an
// axis of the given length. A label needs gap, plus perChar for each of its
// characters. If no ruler fits, it returns the coarsest.
func (a Axis) ruler(length, gap, perChar float64) ruler {
	var chosen ruler
	for r := range a.rulers() {
		if len(r.ticks) < 2 {
			break
		}
		chosen = r
		if r.step/2/a.halfRange()*length >= gap+perChar*float64(r.widest()) {
			break
		}
	}
	return chosen
}

// rulers yields ever coarser rulers.
func (a Axis) rulers() iter.Seq[ruler] {
	if a.Date && a.fitsCalendar() {
		return a.dateRulers
	}
	return a.numberRulers
}

// numberRulers yields the rulers whose steps are 1, 2 or 5 times a power of ten.
func (a Axis) numberRulers(yield func(ruler) bool) {
	finest := a.halfRange() / (maxTicks / 2)
	for exp := int(math.Floor(math.Log10(finest))); ; exp++ {
		for _, digit := range []int64{1, 2, 5} {
			if decimal(digit, exp) >= finest && !yield(a.numberRuler(digit, exp)) {
				return
			}
		}
	}
}

// numberRuler returns the ruler with a tick at each multiple of digit × 10^exp.
func (a Axis) numberRuler(digit int64, exp int) ruler {
	const (
		slack    = 1e-9 // a tick that rounding puts this share of a step past an end is kept
		longest  = 1e10 // labels have at most as many digits as a Unix time
		fraction = 1000 // an offset leaves about three digits
	)
	r := ruler{step: decimal(digit, exp)}
	first := digit * int64(math.Ceil(a.Lo/r.step-slack))
	last := digit * int64(math.Floor(a.Hi/r.step+slack))
	var offset int64
	if max(-first, last) >= longest {
		offset = first / fraction * fraction
		sign := " - "
		if offset < 0 {
			sign = " + "
		}
		r.note = sign + shortest(math.Abs(decimal(offset, exp)))
	}
	if a.Date {
		r.note += " (days since 1970)"
	}
	format := numberFormat(max(offset-first, last-offset), exp)
	for k := first; k <= last; k += digit {
		r.ticks = append(r.ticks, tick{decimal(k, exp), format(k - offset)})
	}
	return r
}

// numberFormat returns a function that writes k × 10^exp, in one notation for
// every k up to largest in size.
func numberFormat(largest int64, exp int) func(k int64) string {
	const plainEnough = 7 // characters
	fixed := func(k int64, exp int) string {
		return strconv.FormatFloat(decimal(k, exp), 'f', max(-exp, 0), 64)
	}
	decimals := len(strconv.FormatInt(largest, 10)) - 1
	scientific := func(k int64) string {
		if k == 0 {
			return "0"
		}
		return fixed(k, -decimals) + "e" + strconv.Itoa(exp+decimals)
	}
	if len(fixed(largest, exp)) > max(plainEnough, len(scientific(largest))+1) {
		return scientific
	}
	return func(k int64) string { return fixed(k, exp) }
}

// shortest writes v exactly, with an exponent only if it is very large or small.
func shortest(v float64) string {
	if 1e-3 <= v && v < 1e16 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'e', -1, 64)
}

// decimal returns the number nearest to k × 10^exp, which a product would miss.
func decimal(k int64, exp int) float64 {
	// The only possible error is overflow, for which v is rightly infinite.
	v, _ := strconv.ParseFloat(strconv.FormatInt(k, 10)+"e"+strconv.Itoa(exp), 64)
	return v
}
