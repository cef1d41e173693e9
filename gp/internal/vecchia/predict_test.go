package vecchia

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// byCells returns s, kept from using inducing points.
func byCells(s *vecchia) *vecchia {
	s.chosen = true
	return s
}

// The exact solver's sd is the error that it expects. A mean that is a share s of that
// from the exact one has √(1 + s²) times its error, so a half stands for 1.12.
func TestPredictionsAreNearExact(t *testing.T) {
	for _, c := range []struct {
		kernel       string
		inputs       int
		noise, share float64
		inducing     bool
	}{
		{"matern12(variance=1, length=0.3)", 2, 0.01, 0.05, false},
		{"se(variance=1, length=0.4)", 2, 1, 0.5, false},
		{"se(variance=1, length=1.5)", 5, 0.2, 0.1, true},
	} {
		p, x := synthetic(t, c.kernel, 2000, c.inputs, 20), random(4, 100, c.inputs)
		rng := rand.New(rand.NewPCG(1, 2))
		for i := range p.Y {
			p.Y[i] += math.Sqrt(c.noise) * rng.NormFloat64()
		}
		p.Noise = c.noise + 1.0/12
		s := approximate(t, p)
		if c.share > 0.1 {
			byCells(s)
		}
		mean, variance := predict(t, s, p, x)
		wantMean, wantVariance := predict(t, exactly(t, p), p, x)
		for i, v := range wantVariance {
			mean[i] = (mean[i] - wantMean[i]) / math.Sqrt(v)
			if ratio := variance[i] / v; ratio < 0.9 || ratio > 1+3*c.share {
				t.Errorf("%s: the variance is %v times the exact one", c.kernel, ratio)
			}
		}
		if off := rms(mean, make([]float64, x.Rows)); off > c.share || (s.inducing != nil) != c.inducing {
			t.Errorf("%s: the means are %v sd from the exact ones, and inducing points is %v", c.kernel, off, s.inducing != nil)
		}
	}
}

// A kernel of rank 6 is the same as 6 inducing points.
func TestInducingPointsAreExactAtFullRank(t *testing.T) {
	whole, x := synthetic(t, "polynomial(degree=2) + linear", 330, 2, 5), random(4, 7, 2)
	s := approximate(t, head(whole, 300))
	for _, n := range []int{300, 301, 330} {
		p := head(whole, n)
		p.Offset += float64(n) / 1000
		must(t, s.Extend(t.Context(), p))
		got, want := answers(t, s, p, x), answers(t, exactly(t, p), p, x)
		for _, name := range []string{"means", "variance", "terms", "slopes", "variance's slopes", "covariance"} {
			checkClose(t, name, got[name], want[name], 10*rounding) // for 4 times the order
		}
		if s.inducing == nil || s.inducing.count != 6 {
			t.Fatalf("the inducing points are %v", s.inducing)
		}
	}
}

func TestRemoteRowRulesOutInducingPoints(t *testing.T) {
	whole := synthetic(t, "se(variance=1, length=1)", 501, 2, 5)
	x := linalg.Matrix{Rows: 1, Cols: 2, Stride: 2, Data: []float64{50, 50}}
	copy(whole.X.Row(500), x.Data)
	s := approximate(t, head(whole, 500))
	if predict(t, s, whole, x); s.inducing == nil {
		t.Fatal("smooth, noisy rows get no inducing points")
	}
	must(t, s.Extend(t.Context(), whole))
	mean, variance := predict(t, s, whole, x)
	gain := 1 / (1 + whole.NoiseAt(500))
	checkClose(t, "posterior", []float64{mean[0], variance[0]}, []float64{gain * (whole.Y[500] - whole.Offset), 1 - gain}, rounding)
}

func TestAnswerDoesNotDependOnOtherPoints(t *testing.T) {
	p, x := synthetic(t, "matern32(length=~0.1) + linear", 1200, 2, 10), random(4, 300, 2)
	copy(x.Data, []float64{-40, 3, 1e6, 1e6})
	s := approximate(t, p)
	mean, variance := predict(t, s, p, x)
	terms, means := linalg.NewMatrix(x.Rows, 2), linalg.NewMatrix(1, 3)
	must(t, s.Terms(t.Context(), terms, x, beta))
	for i := range 40 {
		alone := []float64{0}
		must(t, s.Predict(t.Context(), means, alone, linalg.Matrix{Rows: 1, Cols: 2, Stride: 2, Data: x.Row(i)}))
		m := means.Data
		checkClose(t, "mean", m, mean[i:i+1], rounding)
		checkClose(t, "variance", alone, variance[i:i+1], rounding)
		checkClose(t, "sum of terms", []float64{terms.Row(i)[0] + terms.Row(i)[1]}, []float64{m[0] - beta[0]*m[1] - beta[1]*m[2]}, rounding)
	}
}

func TestCellSurvivesRowsThatAreSingularTogether(t *testing.T) {
	p, x := synthetic(t, "se(variance=1, length=0.5)", 400, 2, 2), random(4, 20, 2)
	p.Noise, p.RowNoise, p.Offset = 0, nil, 0
	f := func(row []float64) float64 { return math.Sin(2*row[0] + row[1]) }
	for i := range p.Y {
		p.Y[i] = f(p.X.Row(i))
	}
	mean, _ := predict(t, approximate(t, p), p, x)
	for i, got := range mean { // The jitter is a noise with an sd of about 10⁻⁵.
		checkClose(t, "mean", []float64{got}, []float64{f(x.Row(i))}, 1e-4)
	}
}

// correlationError returns the root mean square of the differences of two
// covariance matrices, each over the sds of the second.
func correlationError(got, want linalg.Matrix) float64 {
	var errors []float64
	for i := range want.Rows {
		for j, w := range want.Row(i) {
			errors = append(errors, (got.Row(i)[j]-w)/math.Sqrt(want.Row(i)[i]*want.Row(j)[j]))
		}
	}
	return rms(errors, make([]float64, len(errors)))
}

// There are more points than the first level holds, and no rows, one cell, many,
// or inducing points.
// The approximation must err less than 1,000 exact draws would, about 0.03.
func TestDrawsHaveTheExactCovariance(t *testing.T) {
	const points, draws = 300, 1000
	x, sampling := random(4, points, 2), 1/math.Sqrt(draws)
	copy(x.Row(1), x.Row(0))
	for _, c := range []struct {
		kernel string
		rows   int
	}{
		{"se(variance=1, length=0.15)", 0}, {"matern12(variance=1, length=0.3)", 50},
		{"se(variance=1, length=0.15)", 300}, {"se(variance=1, length=0.5)", 300},
	} {
		p := synthetic(t, c.kernel, c.rows, 2, 20)
		s, all := approximate(t, p), linalg.NewMatrix(points, draws)
		want, got, sampled := linalg.NewMatrix(points, points), linalg.NewMatrix(points, points), linalg.NewMatrix(points, points)
		must(t, exactly(t, p).Covariance(t.Context(), want, x))
		must(t, s.Covariance(t.Context(), got, x))
		must(t, s.Draw(t.Context(), all, x, rand.New(rand.NewPCG(1, 2))))
		_, variance := predict(t, s, p, x)
		for i := range points {
			checkClose(t, "variance", got.Row(i)[i:], variance[i:i+1], rounding)
			for j := range points {
				sampled.Row(i)[j] = simd.Dot(all.Row(i), all.Row(j)) / draws
			}
		}
		if a, b := correlationError(got, want), correlationError(sampled, want); !(a < sampling && b < math.Sqrt2*sampling) {
			t.Errorf("%v: the correlations err by %v, and those of draws by %v", c, a, b)
		}
	}
}

// A mean square over 40 draws exceeds 3 times the variance with a chance of 10⁻⁹.
func TestSmoothDrawsOnAFineGridStayInTheirBand(t *testing.T) {
	const side, draws = 40, 40
	p, x := synthetic(t, "se(variance=1, length=0.1)", 3000, 2, 20), linalg.NewMatrix(side*side, 2)
	for i := range x.Rows {
		x.Row(i)[0], x.Row(i)[1] = float64(i/side)/side/3, float64(i%side)/side/3
	}
	s, all := byCells(approximate(t, p)), linalg.NewMatrix(x.Rows, draws)
	must(t, s.Draw(t.Context(), all, x, rand.New(rand.NewPCG(1, 2))))
	_, variance := predict(t, s, p, x)
	for i, v := range variance {
		if ratio := math.Pow(rms(all.Row(i), make([]float64, draws)), 2) / v; !(ratio < 3) {
			t.Fatalf("point %d has %v times its variance", i, ratio)
		}
	}
}

func TestDrawsOfAKernelThatIsZero(t *testing.T) {
	p, all := synthetic(t, "linear", 30, 2, 5), random(1, 3, 2)
	must(t, approximate(t, p).Draw(t.Context(), all, linalg.NewMatrix(3, 2), rand.New(rand.NewPCG(1, 2))))
	if !slices.Equal(all.Data, make([]float64, 6)) {
		t.Errorf("draws at the origin are %v", all.Data)
	}
}
