package param

import (
	"math"

	"github.com/krige/krige/kernels/eval"
)

// defaultPrior returns a weak prior over the coordinate of a value's domain,
// which for most is the logarithm. If it is tied, it is over the distance from
// the coordinate of the value's partner.
func defaultPrior(v *Value) (d density, tied bool) {
	ln, usual := math.Log, v.Domain.Coordinate(v.Usual)
	switch v.Kind {
	case Variance:
		// A smooth function varies more than the stretch of it that was seen, often several times more.
		return plateau{min(usual, ln(v.Least)), max(usual, ln(v.Most)) + 1.2 + v.slack(), 1, 1.1}, false
	case NoiseVariance:
		// The heavy lower tail lets exact data through.
		return plateau{min(usual, ln(v.Least)) - 1.5, usual, 2.5, 0.8}, false
	case BarScale:
		// Error bars are mostly right, but may be out by a factor of 3.
		return plateau{0, 0, 0.15, 0.25}, false
	case NoiseShape:
		return normal{0, v.Width}, false
	case Length:
		if v.Partner != 0 {
			return plateau{0, 0, 0.4, 0.4}, true
		}
		return lengthPrior(v), false
	case Period:
		// Every period that is scanned is as likely as another, in the
		// logarithm. So a cycle pays for the frequencies that were searched.
		return plateau{min(ln(v.Least), ln(v.Unit)), ln(v.Unit), 0.5, 0.5}, false
	case Resonance:
		// Without ringing an oscillator's period is a length, and may pass the span.
		return plateau{min(ln(v.Least), ln(v.Unit)), ln(v.Unit), 0.5, 0.8}, false
	case Quality:
		return plateau{ln(0.5), ln(10), 0.7, 2}, false
	case Detail:
		return plateau{usual - 0.5, usual, 0.5, 0.7}, false
	case Offset:
		return plateau{usual, usual, 1.5, 1.5}, false
	case Unknown:
		// Nothing is known of its scale but the user's start or range.
		if v.Ranged {
			return uniform(v), false
		}
		return plateau{usual, usual, 1.5, 1.5}, false
	case Angle:
		return uniform(v), false
	case Correlation:
		// A scale of ½ about 0 would be uniform in the correlation itself. Levels
		// are fitted together because they are thought alike.
		return plateau{0, 0.5, 0.5, 0.9}, false
	}
	if v.Domain == eval.Real {
		return plateau{usual, usual, 1, 1}, false
	}
	return plateau{usual, usual, 0.7, 0.7}, false
}

// lengthPrior centres a length on 0.3·√inputs spans, or for a later term of a sum
// on its shorter start. The more rows resolve short lengths, the wider its lower side.
func lengthPrior(v *Value) density {
	centre := math.Log(min(3*v.Usual, 0.3*math.Sqrt(float64(v.Inputs))*v.Unit))
	below := max(0.6, (centre-math.Log(v.Least))/4)
	return plateau{centre, centre + v.slack(), below, 0.7}
}

// slack returns how much further up the prior of a length or a variance is flat.
// A trend goes on beyond the data, and holding it to their span and variance
// would bend forecasts back and narrow their bands.
func (v *Value) slack() float64 {
	if v.Slow {
		return 1.5
	}
	return 0
}

// uniform returns a density that is flat between the bounds.
func uniform(v *Value) density {
	return plateau{v.Domain.Coordinate(v.Lo), v.Domain.Coordinate(v.Hi), 1, 1}
}
