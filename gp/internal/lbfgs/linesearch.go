package lbfgs

import "math"

const (
	// A trial must gain this share of what the slope at the start predicts.
	sufficient = 1e-4
	// A trial that keeps this share of the slope is too short.
	steep = 0.9
	// The factor by which a short step grows, and one that failed shrinks.
	growth    = 4
	maxTrials = 20
)

// lineSearch looks along the direction, bent by the bounds, for a point that meets
// Wolfe's conditions, and leaves it in d.accepted. Once a trial has overshot, any
// sufficient gain will do: a new direction is worth more than a better step.
func (d *Descent) lineSearch(tolerance float64) (found bool, err error) {
	var length float64 // in widths, where those are over 1
	for i, step := range d.direction {
		length = max(length, math.Abs(step)/max(d.widths[i], 1))
	}
	t := min(1, d.maxStep/length)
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
		if found && d.trial.value >= d.accepted.value {
			break
		}
		if !found && !(rise < min(0, sufficient*before)) {
			t *= shortening(rise, before, after)
			if t*d.ExpectedGain() < tolerance/100 {
				break
			}
			overshot = true
			continue
		}
		found = true
		d.accepted, d.trial = d.trial, d.accepted
		d.maxStep = max(firstMaxStep, 1.5*t*length)
		// A long step that curved upwards at all teaches enough.
		if overshot || after >= steep*before || after > before && t*length >= firstMaxStep {
			break
		}
		t = min(growth*t, t+d.maxStep/length)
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
		return 1.0 / growth
	}
	return min(max(lowest, 0.05), 0.6)
}
