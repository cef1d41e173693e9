package optimize

import (
	"math"
	"slices"
)

// A warp is a rising function of the objective, which may suit a Gaussian process
// better than the objective does. Costs often soar far from their minimum, and a
// process that allowed for that would blur what happens near it.
//
// A positive warp w is the logarithm of the distance from a point below the least
// value, by w times the way from that value to the median. A negative warp is its
// mirror image, for a narrow well in a plateau. The warp 0 is the identity.
type warp float64

// warpLadders lists the warps that are tried beside the identity, each series from mild to strong.
var warpLadders = [][]warp{{1, 0.1, 0.01}, {-0.3}}

// apply returns the warped values, scaled to run from 0 to 1, and the sum of the
// logarithms of the slopes at them, which makes likelihoods comparable. The values
// must run from 0 to 1 too. It reports false if half of them tie where the warp is steepest.
func (w warp) apply(y []float64) (warped []float64, logSlopes float64, ok bool) {
	if w == 0 {
		return y, 0, true
	}
	end, sign := 0.0, 1.0
	if w < 0 {
		end, sign = 1, -1
	}
	offset := float64(w) * (slices.Sorted(slices.Values(y))[len(y)/2] - end)
	if offset == 0 {
		return nil, 0, false
	}
	for _, v := range y {
		logDistance := math.Log(sign*(v-end) + offset)
		warped, logSlopes = append(warped, sign*logDistance), logSlopes-logDistance
	}
	width := math.Log1p(offset) - math.Log(offset)
	return rescale(warped), logSlopes - float64(len(y))*math.Log(width), true
}

// rescale moves values, which must not all be equal, to run from 0 to 1. It returns them.
func rescale(y []float64) []float64 {
	lo, hi, scale := slices.Min(y), slices.Max(y), 1.0
	if math.IsInf(hi-lo, 0) {
		scale = 0.5
	}
	for i, v := range y {
		y[i] = (scale*v - scale*lo) / (scale*hi - scale*lo)
	}
	return y
}
