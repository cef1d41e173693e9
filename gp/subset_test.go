package gp

import (
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A few far-apart rows of a random walk cannot tell how rough it is, but all of them can.
func TestAllRowsSettleACloseChoice(t *testing.T) {
	const rows, apart = 2000, 100
	rng, all := rand.New(rand.NewPCG(1, 2)), Data{X: linalg.NewMatrix(rows, 1), Y: make([]float64, rows)}
	var picked []int
	for i := 1; i < rows; i++ {
		all.X.Data[i], all.Y[i] = float64(i), all.Y[i-1]+rng.NormFloat64()
		if i%apart == 0 {
			picked = append(picked, i)
		}
	}
	cfg := &Config{NoiseVar: kernels.Fixed(0.01)}
	l, few := &learner{ctx: t.Context(), cfg: cfg, data: all}, &learner{ctx: t.Context(), cfg: cfg, data: all.pick(picked)}
	var ranked []*candidate
	for _, k := range []kernels.Kernel{kernels.Matern52{}, kernels.Matern12{}} {
		c, err := few.newCandidate(Form{Kernel: k, Mean: Constant, Transform: NoTransform}, nil)
		if err == nil {
			err = few.fit(c, descent{})
		}
		if err == nil {
			err = few.weigh(c)
		}
		if err != nil {
			t.Fatal(err)
		}
		ranked = append(ranked, c)
	}
	for lead, want := range map[float64]*candidate{hopeless / 2: ranked[1], 2 * hopeless: ranked[0]} {
		ranked[0].logOdds += ranked[1].evidence() + lead - ranked[0].evidence()
		if got, err := l.confirm(ranked); err != nil || got != want {
			t.Errorf("with a lead of %v for the smooth kernel, got %v and %v, want %v", lead, got.form.Kernel, err, want.form.Kernel)
		}
	}
}
