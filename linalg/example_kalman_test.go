package linalg_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/krige/krige/linalg"
)

// A filter follows a state x that moves as x ← Fx + noise of covariance Q, from
// readings Hx + noise of covariance R.
type filter struct {
	f, q, h, r linalg.Matrix
	x          []float64     // the mean of the state
	p          linalg.Matrix // its covariance
}

// predict moves the state on by a step: x ← Fx and P ← FPFᵀ + Q.
func (k *filter) predict() {
	check(linalg.Mul(linalg.Column(k.x), k.f, linalg.Column(k.x)))
	check(linalg.Mul(k.p, k.f, k.p))
	check(linalg.Mul(k.p, k.p, transpose(k.f)))
	addScaled(k.p.Data, 1, k.q.Data)
}

// correct takes in a reading z. With LLᵀ = HPHᵀ + R and W = L⁻¹HP, it sets
// x ← x + WᵀL⁻¹(z − Hx) and P ← P − WᵀW.
func (k *filter) correct(z ...float64) {
	m, n := k.h.Rows, k.h.Cols
	w, s := linalg.NewMatrix(m, n), linalg.NewMatrix(m, m)
	check(linalg.Mul(w, k.h, k.p))
	check(linalg.Mul(s, w, transpose(k.h)))
	addScaled(s.Data, 1, k.r.Data)
	var c linalg.Cholesky
	check(c.Factorize(s))
	check(c.SolveL(w))

	miss, shift := linalg.NewMatrix(m, 1), linalg.NewMatrix(n, 1)
	check(linalg.Mul(miss, k.h, linalg.Column(k.x)))
	addScaled(miss.Data, -1, z)
	check(c.SolveL(miss))
	check(linalg.Mul(shift, transpose(w), miss))
	addScaled(k.x, -1, shift.Data)

	explained := linalg.NewMatrix(n, n)
	check(linalg.Gram(explained, w))
	addScaled(k.p.Data, -1, explained.Data)
}

// A Kalman filter finds the position and speed of a body from synthetic, noisy
// readings of its position. The body moves 2 units in each step.
func Example_kalmanFilter() {
	k := filter{
		f: rows([]float64{1, 1}, []float64{0, 1}),
		q: rows([]float64{0.25e-4, 0.5e-4}, []float64{0.5e-4, 1e-4}),
		h: rows([]float64{1, 0}),
		r: rows([]float64{1}),
		x: []float64{0, 0},
		p: rows([]float64{100, 0}, []float64{0, 100}),
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for step := 1.0; step <= 100; step++ {
		k.predict()
		k.correct(2*step + rng.NormFloat64())
	}
	fmt.Printf("position %.1f ± %.2f\n", k.x[0], math.Sqrt(k.p.Row(0)[0]))
	fmt.Printf("speed %.2f ± %.3f\n", k.x[1], math.Sqrt(k.p.Row(1)[1]))
	// Output:
	// position 199.5 ± 0.36
	// speed 1.97 ± 0.037
}

func rows(values ...[]float64) linalg.Matrix {
	m := linalg.NewMatrix(len(values), len(values[0]))
	for i, row := range values {
		copy(m.Row(i), row)
	}
	return m
}

func transpose(m linalg.Matrix) linalg.Matrix {
	t := linalg.NewMatrix(m.Cols, m.Rows)
	for j := range m.Cols {
		copy(t.Row(j), m.Col(j))
	}
	return t
}

// addScaled sets y ← y + ax.
func addScaled(y []float64, a float64, x []float64) {
	for i, v := range x {
		y[i] += a * v
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
