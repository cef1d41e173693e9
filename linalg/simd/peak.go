package simd

// Peak does nothing but independent multiply-adds at the back end's vector
// width, for the given number of rounds of about 5 ns, and returns the count of
// flops. Timed, it gives the limit of the core.
func Peak(rounds int) (flops float64) {
	var sink [Lanes]float64
	active.peak(sink[:], rounds, 0)
	return float64(rounds) * 2 * peakChains * peakSteps * float64(traits[active].width)
}

// A round takes each of peakChains sums peakSteps steps further.
const peakChains, peakSteps = 12, 4

func peakGo(sink []float64, rounds int, x float64) {
	var s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11 float64 = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	for range rounds * peakSteps {
		s0, s1, s2, s3, s4, s5 = s0*x+x, s1*x+x, s2*x+x, s3*x+x, s4*x+x, s5*x+x
		s6, s7, s8, s9, s10, s11 = s6*x+x, s7*x+x, s8*x+x, s9*x+x, s10*x+x, s11*x+x
	}
	sink[0] = s0 + s1 + s2 + s3 + s4 + s5 + s6 + s7 + s8 + s9 + s10 + s11
}
