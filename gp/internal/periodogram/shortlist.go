package periodogram

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
)

// A shortlist is given the scan's powers in order, and keeps the highest local
// maxima of each octave.
type shortlist struct {
	lo      float64 // the first frequency
	room    int     // for maxima in an octave
	octaves []octave
	seen    int
	last    float64
	falling bool
}

type octave struct {
	end    int       // the index on the grid at which the next begins
	maxima []maximum // by falling power
	// A sample of the powers, one in every gap.
	sample []float64
	gap    int
}

type maximum struct{ frequency, power float64 }

func (l *shortlist) frequency(index int) float64 { return l.lo + float64(index)/scanDensity }

// add takes the powers at the next frequencies.
func (l *shortlist) add(powers []float64) {
	for len(powers) > 0 {
		o := l.current()
		part := powers[:min(len(powers), o.end-l.seen)]
		for i := (o.end - l.seen - 1) % o.gap; i < len(part); i += o.gap {
			o.sample = append(o.sample, part[i])
		}
		for _, power := range part {
			falling := power < l.last
			if falling && !l.falling {
				l.offerLast(o)
			}
			l.last, l.falling = power, falling
			l.seen++
		}
		powers = powers[len(part):]
	}
}

// current returns the octave of the next frequency.
func (l *shortlist) current() *octave {
	if n := len(l.octaves); n == 0 || l.octaves[n-1].end == l.seen {
		const samples = 256
		width := int(min(max(l.frequency(l.seen), 1)*scanDensity, 1<<29))
		l.octaves = append(l.octaves, octave{end: l.seen + width, gap: min(width/samples+1, 1000)})
	}
	return &l.octaves[len(l.octaves)-1]
}

// offerLast keeps the last frequency if it is among the octave's best.
func (l *shortlist) offerLast(o *octave) {
	at := len(o.maxima)
	for at > 0 && o.maxima[at-1].power < l.last {
		at--
	}
	if at < l.room {
		o.maxima = slices.Insert(o.maxima, at, maximum{l.frequency(l.seen - 1), l.last})
		o.maxima = o.maxima[:min(len(o.maxima), l.room)]
	}
}

// peaks ends the list and returns, without scores, those of its maxima that are
// among the count highest in power or in contrast.
func (l *shortlist) peaks(count int) []Peak {
	if !l.falling {
		l.offerLast(&l.octaves[len(l.octaves)-1])
	}
	var peaks []Peak
	var powers, contrasts []float64
	for _, o := range l.octaves {
		usual := math.Inf(1)
		if len(o.sample) > 0 {
			usual = order.Quantile(o.sample, 0.5) + math.SmallestNonzeroFloat64
		}
		for _, m := range o.maxima {
			peaks = append(peaks, Peak{Frequency: m.frequency, Contrast: m.power / usual})
			powers, contrasts = append(powers, m.power), append(contrasts, m.power/usual)
		}
	}
	least := func(v []float64) float64 { return order.Sorted(v)[max(len(v)-count, 0)] }
	leastPower, leastContrast := least(powers), least(contrasts)
	kept := peaks[:0]
	for i, p := range peaks {
		if !(powers[i] < leastPower && p.Contrast < leastContrast) {
			kept = append(kept, p)
		}
	}
	return kept
}
