package optimize

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A Param is the set of values that one argument of the objective may take:
//
//	Param{Lo: 0, Hi: 1}                 // a real number
//	Param{Lo: 1e-5, Hi: 1, Log: true}   // one of which the order of magnitude matters
//	Param{Lo: 1, Hi: 64, Integer: true} // a whole number
//	Param{Choices: 3}                   // 0, 1 or 2, in no order
type Param struct {
	Lo, Hi  float64 // both included; equal ends hold the parameter there
	Log     bool    // search and model its logarithm; Lo must be positive
	Integer bool
	Choices int // unless it is 0, the other fields must be left out
}

const (
	maxParams  = 1000
	maxChoices = 1000
	maxInteger = 1 << 51 // up to here a float64 also holds the halves between
)

func (p Param) check() error {
	switch {
	case p.Choices != 0 && p != Param{Choices: p.Choices}:
		return errors.New("it has Choices, and so can have no other field")
	case p.Choices < 0 || p.Choices > maxChoices:
		return fmt.Errorf("it has %d choices, but may have 1 to %d", p.Choices, maxChoices)
	case !finite(p.Hi - p.Lo):
		return fmt.Errorf("the range from %v to %v has no finite width", p.Lo, p.Hi)
	case p.Lo > p.Hi:
		return fmt.Errorf("its lower end, %v, is above its upper end, %v", p.Lo, p.Hi)
	case p.Log && p.Lo <= 0:
		return fmt.Errorf("its lower end, %v, has no logarithm", p.Lo)
	case p.Integer && (!whole(p.Lo) || !whole(p.Hi) || max(-p.Lo, p.Hi) > maxInteger):
		return fmt.Errorf("its ends, %v and %v, must be whole numbers within ±2⁵¹", p.Lo, p.Hi)
	}
	return nil
}

func (p Param) discrete() bool { return p.Integer || p.Choices > 0 }

// ends returns the least and the greatest value.
func (p Param) ends() (lo, hi float64) {
	if p.Choices > 0 {
		return 0, float64(p.Choices - 1)
	}
	return p.Lo, p.Hi
}

// input returns what the model sees in place of a value.
func (p Param) input(value float64) float64 {
	if p.Log {
		return math.Log(value)
	}
	return value
}

// value returns the allowed value that is nearest to an input of the model.
func (p Param) value(input float64) float64 {
	lo, hi := p.ends()
	switch {
	case input <= p.input(lo):
		return lo
	case input >= p.input(hi):
		return hi
	case p.Log:
		input = min(max(math.Exp(input), lo), hi)
	}
	if p.discrete() {
		return math.Round(input) + 0 // the sum turns −0 into 0
	}
	return input
}

// snap returns the input of the allowed value that is nearest to an input.
func (p Param) snap(input float64) float64 { return p.input(p.value(input)) }

// width returns the length of the range of inputs.
func (p Param) width() float64 {
	lo, hi := p.ends()
	return p.input(hi) - p.input(lo)
}

// quantile returns the input under which lies a given share of the range. The
// ends of a discrete parameter get a whole step of it, as the values between do.
func (p Param) quantile(share float64) float64 {
	lo, hi := p.ends()
	if p.discrete() {
		lo, hi = lo-0.5, hi+0.5
	}
	return p.snap(p.input(lo) + share*(p.input(hi)-p.input(lo)))
}

// A space has a Param for each argument of the objective.
type space []Param

func (s space) check() error {
	if len(s) == 0 || len(s) > maxParams {
		return fmt.Errorf("optimize: there are %d parameters, but must be 1 to %d", len(s), maxParams)
	}
	for j, p := range s {
		if err := p.check(); err != nil {
			return fmt.Errorf("optimize: parameter %d: %w", j, err)
		}
	}
	return nil
}

// checkPoint refuses a point that is not in the space.
func (s space) checkPoint(x []float64) error {
	if len(x) != len(s) {
		return fmt.Errorf("it has %d values for %d parameters", len(x), len(s))
	}
	for j, p := range s {
		switch lo, hi := p.ends(); {
		case !(x[j] >= lo && x[j] <= hi):
			return fmt.Errorf("parameter %d is %v, which is not from %v to %v", j, x[j], lo, hi)
		case p.discrete() && !whole(x[j]):
			return fmt.Errorf("parameter %d is %v, which is not a whole number", j, x[j])
		}
	}
	return nil
}

// apply returns a new point, of which each number is f of that of x.
func (s space) apply(f func(Param, float64) float64, x []float64) []float64 {
	result := make([]float64, len(s))
	for j, p := range s {
		result[j] = f(p, x[j])
	}
	return result
}

// latinHypercube returns the inputs of n random points, of which one lies in each
// nth of each parameter's range.
func (s space) latinHypercube(n int, rng *rand.Rand) [][]float64 {
	points := slices.Collect(slices.Chunk(make([]float64, n*len(s)), len(s)))
	for j, p := range s {
		for i, stratum := range rng.Perm(n) {
			points[i][j] = p.quantile((float64(stratum) + rng.Float64()) / float64(n))
		}
	}
	return points
}

// near returns the inputs of a random point, which differs from x by about the
// share step of each range.
func (s space) near(x []float64, step float64, rng *rand.Rand) []float64 {
	return s.apply(func(p Param, input float64) float64 {
		switch {
		case p.Choices == 0:
			return p.snap(input + step*p.width()*rng.NormFloat64())
		case rng.IntN(len(s)+1) == 0:
			return float64(rng.IntN(p.Choices))
		}
		return input
	}, x)
}

// neighbours returns the inputs of the points that differ from x in one choice,
// or by 1 in one integer.
func (s space) neighbours(x []float64) (points [][]float64) {
	add := func(j int, input float64) {
		if input != x[j] {
			points = append(points, slices.Clone(x))
			points[len(points)-1][j] = input
		}
	}
	for j, p := range s {
		for choice := range p.Choices {
			add(j, float64(choice))
		}
		if p.Integer {
			add(j, p.input(max(p.value(x[j])-1, p.Lo)))
			add(j, p.input(min(p.value(x[j])+1, p.Hi)))
		}
	}
	return points
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func whole(v float64) bool { return v == math.Trunc(v) }
