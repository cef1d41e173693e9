package simd

// Steps holds a [Cell] for each of 8 steps in turn.
type Steps = [Lanes * Width]float64

// A Kalman is a Kalman filter in each lane, for two states of which the first is
// read. A [Program] can do the same, but so small a step fits the registers.
// Matrices are stored by rows, and symmetric ones as their lower triangles.
type Kalman struct {
	A         [4]*Steps
	Q         [3]*Steps
	Noise     *Steps
	Precision *Steps // the result 1/S
	P         [3]*Cell
	Targets   []KalmanTarget
}

// A KalmanTarget is readings, their innovations as a result, and the mean m of the state.
type KalmanTarget struct {
	Y, Innovation *Steps
	Mean          [2]*Cell
}

// Run takes P and each m through the steps:
//
//	P ← A·P·Aᵀ + Q        S = P₀₀ + noise        K = (P₀₀, P₁₀)/S
//	m ← A·m               m ← m + K·(y − m₀)     P ← P − K·S·Kᵀ
func (k *Kalman) Run() { active.kalman(k, k.Targets) }

func kalmanGo(k *Kalman, targets []KalmanTarget) {
	for i, noise := range k.Noise {
		lane := i % Width
		a00, a01, a10, a11 := k.A[0][i], k.A[1][i], k.A[2][i], k.A[3][i]
		p00, p10, p11 := k.P[0][lane], k.P[1][lane], k.P[2][lane]
		x00, x01, x10, x11 := a00*p00+a01*p10, a00*p10+a01*p11, a10*p00+a11*p10, a10*p10+a11*p11
		p00, p10, p11 = k.Q[0][i]+x00*a00+x01*a01, k.Q[1][i]+x10*a00+x11*a01, k.Q[2][i]+x10*a10+x11*a11
		k.Precision[i] = 1 / (p00 + noise)
		k0, k1 := p00*k.Precision[i], p10*k.Precision[i]
		k.P[0][lane], k.P[1][lane], k.P[2][lane] = k0*noise, k1*noise, p11-k1*p10
		for _, t := range targets {
			m0, m1 := t.Mean[0][lane], t.Mean[1][lane]
			m0, m1 = a00*m0+a01*m1, a10*m0+a11*m1
			t.Innovation[i] = t.Y[i] - m0
			t.Mean[0][lane], t.Mean[1][lane] = m0+k0*t.Innovation[i], m1+k1*t.Innovation[i]
		}
	}
}
