package gp

const (
	// leastRepeats is how often a chosen cycle must fit in the span. A wave that is
	// seen less often only stands in for a trend, and would forecast its return.
	leastRepeats = 1.9
	// leastGaps is the shortest period of a second cycle, in mean gaps. What a first
	// cycle leaves at shorter ones is mostly the rhythm of the sampling itself.
	leastGaps = 3
)

// cyclesAreReal reports whether each cycle of a fitted trial stands for something
// that repeats. One that fades within half its period only stands in for a rough term.
func (ch *chooser) cyclesAreReal(t trial) bool {
	values := map[string]float64{}
	for i, role := range ch.roles(t) {
		values[role] = t.result.Values[i]
	}
	for _, role := range cycleRoles[:t.recipe.cycles()] {
		period := values[role+"/0.period"]
		if fading, drifts := values[role+"/1.length"]; drifts && fading < period/2 {
			return false
		}
		// Of two cycles, one that presses against its longest period would rather be a trend.
		longest := ch.layout.gap * float64(ch.layout.rows) / leastRepeats
		if t.recipe[askSecondCycle] > 0 && (period < leastGaps*ch.layout.gap || period > 0.995*longest) {
			return false
		}
	}
	return true
}

// askOtherTransform asks about the cycle again under the other transform, if that
// came close. A season that grows with y drifts, but is exact in ln y, and
// neither change gains alone.
func (ch *chooser) askOtherTransform() {
	other := ch.best.recipe.with(askLogarithm, 1-ch.best.recipe[askLogarithm])
	if other[askCycle] == 0 || ch.losses[[2]int{askLogarithm, other[askLogarithm]}] > hopeless {
		return
	}
	if r := other.with(askCycle, exactCycle+driftingCycle-other[askCycle]); ch.worthTrying(r, askLogarithm) {
		ch.try(r, askLogarithm)
	}
}
