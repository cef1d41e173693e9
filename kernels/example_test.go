package kernels_test

import (
	"fmt"
	"log"
	"math"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A trend over the first two inputs, and a yearly season in the third whose
// shape may drift. All that is left out is learned.
func Example() {
	time := kernels.On(2)
	k := kernels.Sum(
		kernels.Matern52{Isotropic: true, Inputs: kernels.On(0, 1)},
		kernels.Product(
			kernels.Periodic{Period: kernels.Fixed(1), Inputs: time},
			kernels.SquaredExp{Length: kernels.Range(5, 100), Inputs: time},
		),
	)
	fmt.Println(k)
	// Output:
	// matern52(isotropic, inputs=[1, 2]) + periodic(period=1, inputs=[3]) * se(length=5:100, inputs=[3])
}

func ExampleParse() {
	k, err := kernels.Parse("se(length=~140)+white")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(k)

	_, err = kernels.Parse("se + linear(length=2)")
	fmt.Println(err)
	// Output:
	// se(length=~140) + white
	// kernels: at character 13: expected a parameter of linear (variance, inputs), found "length"
}

// Terms and Factors lead to the values in a kernel, such as a fitted one.
func ExampleFactors() {
	k, err := kernels.Parse("linear(variance=0.1) + periodic(variance=2, length=1, period=11.1) * se(variance=1, length=40)")
	if err != nil {
		log.Fatal(err)
	}
	season := kernels.Terms(k)[1]
	fmt.Println(kernels.Factors(season)[0].(kernels.Periodic).Period.Values())
	// Output: [11.1]
}

func ExampleCov() {
	k := kernels.SquaredExp{Variance: kernels.Fixed(2), Length: kernels.Fixed(1)}
	a, b := linalg.Column([]float64{0, 1}), linalg.Column([]float64{0, 1, 2})
	dst := linalg.NewMatrix(a.Rows, b.Rows)
	if err := kernels.Cov(dst, k, a, b); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n%.4f\n", dst.Row(0), dst.Row(1))
	// Output:
	// [2.0000 1.2131 0.2707]
	// [1.2131 2.0000 1.2131]
}

// The inverse multiquadric kernel, 1/√(1 + r²).
func ExampleRadial() {
	k := kernels.Radial{
		Profile: func(k, slope, r2 []float64) {
			for i := range r2 {
				k[i] = 1 / math.Sqrt(1+r2[i])
				slope[i] = -k[i] / (2 * (1 + r2[i]))
			}
		},
		Variance: kernels.Fixed(1),
		Length:   kernels.Fixed(4),
	}
	dst := linalg.NewMatrix(1, 2)
	if err := kernels.Cov(dst, k, linalg.Column([]float64{0}), linalg.Column([]float64{0, 3})); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", dst.Row(0))
	// Output: [1.0000 0.8000]
}

// Brownian motion that began some time before 0. That time is the kernel's own
// parameter, which kernels.Start would let a model learn.
func ExampleFunc() {
	k := kernels.Func{
		Cov:      func(a, b, params []float64) float64 { return params[0] + min(a[0], b[0]) },
		Variance: kernels.Fixed(2),
		Params:   []kernels.Param{kernels.Fixed(0.5)},
	}
	dst := linalg.NewMatrix(1, 3)
	if err := kernels.Cov(dst, k, linalg.Column([]float64{2}), linalg.Column([]float64{1, 2, 3})); err != nil {
		log.Fatal(err)
	}
	fmt.Println(k, dst.Row(0))
	// Output: func(variance=2, param1=0.5) [3 5 5]
}
