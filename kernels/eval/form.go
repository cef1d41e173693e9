package eval

// A Form names the process that a leaf of one input is, for a solver that works
// with states. [Node.Param] finds the parameters named here, and the variance.
type Form uint8

// The forms.
const (
	FormNone       Form = iota // no finite state will do
	FormConstant               // one state that never changes
	FormMatern                 // ν = Node.Order + ½, with a KindLength
	FormOscillator             // with a KindResonance and a KindQuality
	FormCycle                  // Node.Harmonics, with a KindPeriod and a KindDecay
	FormNugget                 // 1 where Node.Inputs are all equal, else 0
	FormCategory               // Node.Levels
)

// A Harmonic is the term Weight·cos(2π j d/period) of a cycle, at the current
// values and a variance of 1. That of j = 1 comes first.
type Harmonic struct {
	Weight  float64
	ByDecay float64 // the derivative of Weight by the decay
}

// Levels is the covariance between the levels of a category, at the current
// values and a variance of 1.
type Levels interface {
	// Count returns the number of levels.
	Count() int
	// Of returns the level of a whole row of x.
	Of(row []float64) int
	// Cov returns the covariance of two levels. The matrix may be singular.
	Cov(a, b int) float64
	// Contract adds Σ weights[a·Count+b]·∂Cov(a, b), over all a and b, to the
	// element of grad for each learned parameter of the leaf but its variance.
	Contract(grad, weights []float64)
}
