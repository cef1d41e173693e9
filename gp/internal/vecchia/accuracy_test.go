package vecchia

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// field returns a sum of 300 waves that is near a draw from the Matérn process of
// order halves/2, or from se if halves is 0, at the rows of x.
func field(x linalg.Matrix, length float64, halves int, rng *rand.Rand) []float64 {
	const waves = 300
	values, frequency := make([]float64, x.Rows), make([]float64, x.Cols)
	for range waves {
		spread := 1.0 // Matérn's spectrum is Student's t.
		if halves > 0 {
			spread = 0
			for range halves {
				spread += math.Pow(rng.NormFloat64(), 2) / float64(halves)
			}
		}
		for d := range frequency {
			frequency[d] = rng.NormFloat64() / length / math.Sqrt(spread)
		}
		size, phase := rng.NormFloat64()*math.Sqrt(2.0/waves), 2*math.Pi*rng.Float64()
		for i := range values {
			values[i] += size * math.Cos(phase+simd.Dot(frequency, x.Row(i)))
		}
	}
	return values
}

// BenchmarkAccuracy makes the table of errors in docs/large.md.
func BenchmarkAccuracy(b *testing.B) {
	const rows, points = 8000, 1000
	for _, c := range []struct {
		kernel         string
		halves, inputs int
		length, sd     float64
	}{
		{"matern12", 1, 2, 0.2, 0.1},
		{"matern32", 3, 2, 0.2, 0.3},
		{"se", 0, 2, 0.13, 0.3},
		{"se", 0, 2, 0.05, 1},
		{"se", 0, 3, 0.2, 0.3},
		{"se", 0, 5, 0.5, 0.3},
		{"matern52", 5, 5, 2, 0.3},
		{"matern32", 3, 5, 1, 0.3},
		{"se", 0, 8, 0.8, 0.3},
		{"se", 0, 8, 1, 0.3},
		{"se", 0, 8, 2, 0.3},
	} {
		b.Run(fmt.Sprintf("%s/inputs=%d/length=%v/sd=%v", c.kernel, c.inputs, c.length, c.sd), func(b *testing.B) {
			rng, x := rand.New(rand.NewPCG(5, 6)), random(1, rows+points, c.inputs)
			y := field(x, c.length, c.halves, rng)
			for i := range rows {
				y[i] += c.sd * rng.NormFloat64()
			}
			p := solver.Problem{X: x, Y: y[:rows], Noise: c.sd * c.sd, Neighbours: 30}
			p.Kernel = compile(b, fmt.Sprintf("%s(variance=1, length=%v)", c.kernel, c.length), c.inputs)
			p.X.Rows, x.Rows, x.Data = rows, points, x.Data[rows*c.inputs:]
			exact, _ := predict(b, exactly(b, p), p, x)
			var near []float64
			var s *vecchia
			for b.Loop() {
				s = approximate(b, p)
				near, _ = predict(b, s, p, x)
			}
			b.ReportMetric(rms(exact, y[rows:]), "exact-error")
			b.ReportMetric(rms(near, y[rows:])/rms(exact, y[rows:]), "ratio")
			if s.inducing != nil {
				b.ReportMetric(float64(s.inducing.count), "inducing")
			}
		})
	}
}
