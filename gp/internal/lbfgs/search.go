package lbfgs

import "math"

const (
	// A trial must gain this share of what the slope at the start promises.
	sufficient = 1e-4
	// A trial that keeps this share of the slope is too short.
	steep = 0.9
	// The factor by which a short step grows, and one that failed shrinks.
	stride    = 4
	maxTrials = 20
)

// search looks along the direction, bent by the bounds, for a point that meets
// Wolfe's conditions, and leaves it in d.kept. Once a trial has overshot, any
// sufficient gain will do: a new direction is worth more than a better step.
func (d *Descent) search(tolerance float64) (found bool, err error) {
	length := maxAbs(d.direction)
	t := min(1, d.reach/length)
	overshot := false
	for range maxTrials {
		for i, x := range d.at.x {
			d.trial.x[i] = x + t*d.direction[i]
		}
		if err := d.evaluate(d.trial); err != nil {
			return false, err
		}
		before, after := d.slopes()
		rise := d.trial.value - d.at.value
		if found && d.trial.value >= d.kept.value {
			break
		}
		if !found && !(rise < min(0, sufficient*before)) {
			t *= shortening(rise, before, after)
			if t*d.Promise() < tolerance/100 {
				break
			}
			overshot = true
			continue
		}
		found = true
		d.kept, d.trial = d.trial, d.kept
		d.reach = max(firstReach, 1.5*t*length)
		// A long step that curved upwards at all teaches enough.
		if overshot || after >= steep*before || after > before && t*length >= firstReach {
			break
		}
		t = min(stride*t, t+d.reach/length)
	}
	return found, nil
}

// slopes returns the derivatives along the step to the trial, at its two ends.
func (d *Descent) slopes() (before, after float64) {
	for i, x := range d.trial.x {
		step := x - d.at.x[i]
		before += step * d.at.grad[i]
		after += step * d.trial.grad[i]
	}
	return before, after
}

// shortening returns the share of a step that overshot to try next: where the
// cubic with its rise and its slopes at both ends is lowest, within limits.
func shortening(rise, before, after float64) float64 {
	a, b := before+after-2*rise, 3*rise-2*before-after
	lowest := -before / (b + math.Sqrt(b*b-3*a*before))
	if math.IsInf(rise, 1) || !(lowest > 0) {
		return 1.0 / stride
	}
	return min(max(lowest, 0.05), 0.6)
}
