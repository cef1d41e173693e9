package kernels_test

import (
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// BenchmarkPairs times the values and the gradient of all pairs among 512 points.
func BenchmarkPairs(b *testing.B) {
	const n = 512
	x, weights, panel := random(1, n, 3), random(2, 1, 8*n).Row(0), make([]float64, 8*n)
	for i := range n {
		x.Row(i)[2] = float64(i % 3)
	}
	for _, text := range []string{
		"se", "se(rotated)", "se(sphere, length=~100)", "matern52", "matern52(rotated)", "matern52(sphere, length=~100)",
		"periodic(inputs=1)", "cycle(inputs=1)", "nugget", "category",
	} {
		e, err := eval.Compile(parse(b, text), []eval.Column{2: {Kind: eval.Category, Levels: 3}})
		if err != nil {
			b.Fatal(err)
		}
		var w eval.Workspace
		var p eval.Points
		grad := make([]float64, len(e.Free()))
		run := func(name string, each func(j int)) {
			b.Run(text+"/"+name, func(b *testing.B) {
				for b.Loop() {
					e.Prepare(&p, x, 0)
					for j := 0; j < n; j += 8 {
						each(j)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(n*n), "ns/pair")
			})
		}
		run("values", func(j int) { e.Panel(&w, panel, &p, 0, &p, j) })
		run("gradient", func(j int) { e.Contract(&w, grad, weights, &p, 0, &p, j) })
	}
}

func BenchmarkCov101(b *testing.B) {
	k, x, dst := parse(b, "se(variance=1, length=1)"), linalg.NewMatrix(101, 4), linalg.NewMatrix(101, 101)
	copy(x.Data, random(1, 1, len(x.Data)).Row(0))
	for b.Loop() {
		if err := kernels.Cov(dst, k, x, x); err != nil {
			b.Fatal(err)
		}
	}
}
