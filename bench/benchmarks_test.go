package bench

import (
	"errors"
	"flag"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

var data = flag.String("data", "", "the `folder` of the real data sets, for BenchmarkRealData")

// With -cpu 1,2 this shows the gain from a second thread.
func BenchmarkStandard(b *testing.B) {
	for _, n := range []int{32, 64, 101, 128, 256, 500, 1000, 2000, 4000} {
		benchmark(b, Standard(n)...)
	}
}

func BenchmarkAlgebra(b *testing.B) {
	for _, op := range Algebra() {
		for _, n := range []int{8, 16, 32, 64, 200, 500, 1000, 2000} {
			benchmark(b, Case{Op: op, Kernel: "se", N: n, Inputs: 4, M: n})
		}
	}
}

func BenchmarkCov(b *testing.B) {
	for _, kernel := range []string{"se", "matern12", "matern32", "matern52", "rq", "periodic", "linear", "polynomial"} {
		for _, inputs := range []int{2, 8} {
			benchmark(b, Case{Op: Cov, Kernel: kernel, N: 1000, Inputs: inputs, M: 1000})
		}
	}
	benchmark(b, Case{Op: Cov, Kernel: "spherical", N: 1000, Inputs: 2, M: 1000}, Case{Op: Cov, Kernel: "sho", N: 1000, Inputs: 1, M: 1000})
}

func BenchmarkLikelihood(b *testing.B) {
	for _, kernel := range []string{"se", "matern52"} {
		for _, n := range []int{100, 500, 2000} {
			benchmark(b, Case{Op: Likelihood, Kernel: kernel, N: n, Inputs: 8})
		}
	}
}

func BenchmarkPeriod(b *testing.B) {
	benchmark(b, Case{Op: Period, Kernel: "periodic", N: 300, Inputs: 1, M: 1e6})
}

func BenchmarkDense(b *testing.B) {
	for _, n := range []int{10, 100, 300, 1000} {
		benchmark(b, except(everyOp(Case{Kernel: "matern52", N: n, Inputs: 8, M: 100}), Period)...)
	}
}

func BenchmarkSeries(b *testing.B) {
	for _, kernel := range []string{"matern32", "sho"} {
		for _, n := range []int{1e4, 1e5, 1e6} {
			cases := everyOp(Case{Kernel: kernel, N: n, Inputs: 1, M: 1000, Series: true})
			benchmark(b, except(cases, append(Algebra(), Batch, Cov, Period)...)...)
		}
	}
}

func BenchmarkRealData(b *testing.B) {
	if *data == "" {
		b.Skip("needs -data")
	}
	for _, c := range RealData() {
		c.File = filepath.Join(*data, c.File)
		benchmark(b, c)
	}
}

func except(cases []Case, ops ...Op) []Case {
	return slices.DeleteFunc(cases, func(c Case) bool { return slices.Contains(ops, c.Op) })
}

func benchmark(b *testing.B, cases ...Case) {
	for _, c := range cases {
		b.Run(c.String(), func(b *testing.B) {
			job, err := c.Prepare(b.Context())
			if err != nil {
				b.Fatal(err)
			}
			var resets time.Duration // StopTimer would cost more than small jobs do
			for b.Loop() {
				if job.Reset != nil {
					start := time.Now()
					err = job.Reset()
					resets += time.Since(start)
				}
				if err := errors.Join(err, job.Run()); err != nil {
					b.Fatal(err)
				}
			}
			if err := job.Check(); err != nil {
				b.Fatal(err)
			}
			nanoseconds := float64(b.Elapsed()-resets) / float64(b.N)
			b.ReportMetric(nanoseconds, "ns/op")
			if job.Flops > 0 {
				b.ReportMetric(job.Flops/nanoseconds, "GFLOP/s")
			}
		})
	}
}
