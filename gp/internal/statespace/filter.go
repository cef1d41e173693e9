package statespace

//go:generate go run ./unroll

// routines take a block through its steps, in a way that suits the model.
type routines struct {
	// filter runs the Kalman filter over the block, from the moment in the first
	// column of filtered. A step is
	//
	//	m ← A·m                    P ← A·P·Aᵀ + Q
	//	S = hᵀP·h + noise          K = P·h/S
	//	m ← m + K·(y − h·m)        P ← P − K·S·Kᵀ
	filter func(*block)

	// filterThrough is filter where P is wanted only after the last step.
	filterThrough func(*block)

	// filterMean is filter for another target, in a block of rows that has been
	// filtered. P and K do not depend on the target, so it need only redo m.
	filterMean func(*block)

	// smooth takes carry from (r, N) after step hi−1 to that before step lo, using
	// what filter has left. With T = I − K·hᵀ, a step is
	//
	//	r ← Tᵀr + h·innovation/S        N ← TᵀN·T + h·hᵀ/S
	//	r ← Aᵀr                         N ← AᵀN·A
	smooth func(b *block, lo, hi int)

	// smoothMean is smooth for a whole block, where only r and the weights are wanted.
	smoothMean func(*block)

	// prepare, unless it is nil, readies a block that has been fitted to the model.
	prepare func(*block)

	// stepTime returns about how many nanoseconds it takes to filter a row.
	stepTime func(*model) float64
}

// read records the reading of step i, given the predicted mean and variance of f.
func (b *block) read(i int, mean, variance float64) (precision, innovation, kept float64) {
	kept = 1
	if noise := b.noise[i]; noise != unobserved {
		precision, innovation = 1/(variance+noise), b.y[i]-mean
		kept = noise * precision
	}
	b.precision[i], b.innovation[i], b.kept[i] = precision, innovation, kept
	return precision, innovation, kept
}

// dot is quicker than simd.Dot on vectors as short as the state.
func dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}
