// Package lbfgs minimises a smooth function within bounds by the limited-memory
// BFGS method, projected onto the variables that no bound holds.
//
// It is made for functions that cost far more than the method itself, may fail
// at some points, and have variables in which a step of 1 is a large one, such
// as logarithms. The caller takes the steps, and so decides when to give up.
package lbfgs

import "math"

// A Func returns its value at x and sets grad to its gradient. A result that is
// not finite marks a point to stay away from; an error ends the descent.
type Func func(grad, x []float64) (float64, error)

// A Problem is a function and the box in which to minimise it.
type Problem struct {
	Func   Func
	Lo, Hi []float64
	// Widths, unless it is nil, guesses at how far each variable can move from x
	// before the function changes much. The widths that it leaves alone are 1.
	// The descent follows their changes along its way.
	Widths func(widths, x []float64)
}

// A Descent is a minimisation under way.
type Descent struct {
	problem         *Problem
	at              *point
	trial, accepted *point // scratch of the line search
	curvature       curvature
	direction       []float64
	widths          []float64 // at X
	free            []float64 // 0 where a bound holds the variable, else 1
	maxStep         float64   // the most widths that any variable may move in the next trial
	gain            float64   // of the last step
	stalled         bool
}

type point struct {
	x, grad []float64
	value   float64 // +Inf where the function failed
}

// firstMaxStep limits a step until longer ones have proved sound.
const firstMaxStep = 1.5

// Start evaluates the function at the point of the box nearest to x. If it
// fails there, the descent has the value +Inf and is done.
func Start(p *Problem, x []float64) (*Descent, error) { return new(Descent).start(p, x) }

// Branch is like [Start], but takes over what d has learned about curvature,
// for a function that is about scale times that of d.
func (d *Descent) Branch(p *Problem, x []float64, scale float64) (*Descent, error) {
	branch := new(Descent)
	branch.curvature.setScaled(&d.curvature, scale)
	return branch.start(p, x)
}

func (d *Descent) start(p *Problem, x []float64) (*Descent, error) {
	d.problem, d.maxStep, d.gain = p, firstMaxStep, math.Inf(1)
	d.direction, d.widths, d.free = make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
	points := new([3]point)
	for i := range points {
		points[i].x, points[i].grad = make([]float64, len(x)), make([]float64, len(x))
	}
	d.at, d.trial, d.accepted = &points[0], &points[1], &points[2]
	copy(d.at.x, x)
	if err := d.evaluate(d.at); err != nil {
		return nil, err
	}
	if d.stalled = math.IsInf(d.at.value, 1); !d.stalled {
		d.setDirection()
	}
	return d, nil
}

// X returns the lowest point so far. It is valid until the next step.
func (d *Descent) X() []float64 { return d.at.x }

// Value returns the function's value at X.
func (d *Descent) Value() float64 { return d.at.value }

// ExpectedGain returns by how much the next step is expected to lower the value.
func (d *Descent) ExpectedGain() float64 { return -dot(d.at.grad, d.direction) / 2 }

// Done reports whether no step can lower the value, or else neither the last
// step did nor the next is expected to by more than tolerance.
func (d *Descent) Done(tolerance float64) bool {
	return d.stalled || d.gain <= tolerance && d.ExpectedGain() <= tolerance
}

// Step moves to a lower point, usually with one evaluation. It does not look
// for gains far below tolerance, where rounding may rule.
func (d *Descent) Step(tolerance float64) error {
	found, err := d.lineSearch(tolerance)
	if err != nil {
		return err
	}
	if found {
		d.gain = d.at.value - d.accepted.value
		d.curvature.update(d.at, d.accepted, d.free)
		d.at, d.accepted = d.accepted, d.at
	} else {
		// The curvature may be out of date: try once more without it.
		d.stalled = !d.curvature.known() || d.ExpectedGain() <= tolerance
		d.curvature = curvature{}
	}
	d.setDirection()
	return nil
}

// setDirection sets the direction of the next step.
func (d *Descent) setDirection() {
	for i, g := range d.at.grad {
		d.free[i] = 1
		if g > 0 && d.at.x[i] <= d.problem.Lo[i] || g < 0 && d.at.x[i] >= d.problem.Hi[i] {
			d.free[i] = 0
		}
		d.direction[i], d.widths[i] = -g*d.free[i], 1
	}
	if d.problem.Widths != nil {
		d.problem.Widths(d.widths, d.at.x)
	}
	switch {
	case maxAbs(d.direction) == 0:
		d.stalled = true
	case d.curvature.known():
		d.curvature.setWidths(d.widths)
		d.curvature.solve(d.direction, d.free)
	default:
		d.scaleFirstStep()
	}
}

// scaleFirstStep scales a steepest descent so that no variable passes its width, and
// takes the widths for the first curvature.
func (d *Descent) scaleFirstStep() {
	d.curvature.reset(d.widths)
	for i, width := range d.widths {
		d.direction[i] *= width
	}
	longest := maxAbs(d.direction)
	for i, width := range d.widths {
		d.direction[i] *= width / longest
	}
}

// evaluate moves p into the box and fills in its value and gradient.
func (d *Descent) evaluate(p *point) (err error) {
	for i, x := range p.x {
		p.x[i] = min(max(x, d.problem.Lo[i]), d.problem.Hi[i])
	}
	p.value, err = d.problem.Func(p.grad, p.x)
	if sum := p.value + maxAbs(p.grad); math.IsNaN(sum) || math.IsInf(sum, 0) {
		p.value = math.Inf(1)
	}
	return err
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func maxAbs(a []float64) (most float64) {
	for _, v := range a {
		most = max(most, math.Abs(v))
	}
	return most
}
