package kernels_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// renamed is a copy of a leaf under another name.
type renamed struct{ kernels.Kernel }

func (k renamed) Spec() *eval.Spec {
	s := k.Kernel.Spec()
	build := s.Build
	s.Name, s.Build = "copy", func(s *eval.Spec) eval.Kernel { return renamed{build(s)} }
	return s
}

// All that learning and the solvers know of a kernel must come from what it declares.
func TestCopyUnderAnotherNameLearnsTheSame(t *testing.T) {
	if testing.Short() {
		t.Skip("learning takes minutes on an emulated CPU")
	}
	const period = 0.737
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, 60), make([]float64, 60)
	for i := range x {
		x[i] = 30 * rng.Float64()
		y[i] = math.Exp(math.Sin(2*math.Pi*x[i]/period)) + 0.05*rng.NormFloat64()
	}
	fit := func(k kernels.Kernel) *gp.Model {
		m, err := gp.Fit(t.Context(), gp.Data{X: linalg.Column(x), Y: y}, gp.Config{Kernel: k})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	for _, k := range []kernels.Kernel{kernels.Periodic{}, kernels.Oscillator{}} {
		want, got := fit(k), fit(renamed{k})
		if got.Kernel().String() != want.Kernel().String() || got.LogLikelihood() != want.LogLikelihood() {
			t.Errorf("the copy learned %v, but the original %v", got.Kernel(), want.Kernel())
		}
		if !strings.Contains(got.Kernel().String(), "period=0.73") {
			t.Errorf("learned %v, want a period of %v", got.Kernel(), period)
		}
	}
}
