package fuzz_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/krige/krige/linalg"
)

// An algebraResult is what algebra.py got from LAPACK for a synthetic matrix.
type algebraResult struct {
	Order     int
	Condition float64              // in the 2-norm
	Estimate  float64              // dpocon's, of the condition in the 1-norm
	Samples   map[string][]float64 // of each call's result
}

// TestLAPACKAlgebra logs the backward error of each call as a ratio like those of
// LAPACK's tests, and compares its result with LAPACK's.
func TestLAPACKAlgebra(t *testing.T) {
	text, err := os.ReadFile("testdata/algebra.json")
	must(t, err)
	var results []algebraResult
	must(t, json.Unmarshal(text, &results))
	if len(results) == 0 {
		t.Fatal("the reference results are empty")
	}
	for _, r := range results {
		t.Run(fmt.Sprintf("n=%d,condition=%.0e", r.Order, r.Condition), func(t *testing.T) {
			next := stream(1)
			a, b := conditioned(r.Order, r.Condition), matrixOf(r.Order, 9, func() float64 { return (next() - 0.5) / 3 })
			r.checkProducts(t, a, b)
			r.checkInverse(t, a)
			r.checkChanges(t, a, b)
		})
	}
}

// judge fails unless a call's ratio passes LAPACK's test, and its result lies as near
// LAPACK's as a few roundings allow when the problem magnifies them by gain.
func (r *algebraResult) judge(t *testing.T, call string, got linalg.Matrix, ratio, gain float64) {
	t.Helper()
	t.Logf("%s %.2g", call, ratio)
	if !(ratio < threshold) {
		t.Errorf("%s has the ratio %g", call, ratio)
	}
	want := r.Samples[call]
	if len(want) == 0 {
		t.Fatalf("no reference for %s", call)
	}
	for k, w := range want {
		g := got.Data[(len(got.Data)-1)*(k+1)/len(want)]
		if !(math.Abs(g-w) <= threshold*eps*gain*norm(got)) {
			t.Errorf("%s gives %v, and LAPACK %v", call, g, w)
		}
	}
}

// checkProducts takes the ratio ‖C − AB‖ / (n‖A‖‖B‖ε).
func (r *algebraResult) checkProducts(t *testing.T, a, b linalg.Matrix) {
	ratio := func(c, a linalg.Matrix) float64 {
		return norm(residuals(c, a, transposed(b))) / (float64(r.Order) * norm(a) * norm(b) * eps)
	}
	product, gram, draws := linalg.NewMatrix(r.Order, b.Cols), linalg.NewMatrix(b.Cols, b.Cols), clone(b)
	c := factorised(t, a)
	must(t, linalg.Mul(product, a, b))
	must(t, linalg.Gram(gram, b))
	must(t, c.MulL(draws))
	r.judge(t, "Mul", product, ratio(product, a), 1)
	r.judge(t, "Gram", gram, ratio(gram, transposed(b)), 1)
	r.judge(t, "MulL", draws, ratio(draws, factor(t, c, r.Order)), r.Condition)
}

// checkInverse takes the ratio of dpot03, ‖I − AX‖ / (n‖A‖‖X‖ε).
func (r *algebraResult) checkInverse(t *testing.T, a linalg.Matrix) {
	n, c := r.Order, factorised(t, a)
	inverse, identity := linalg.NewMatrix(n, n), linalg.NewMatrix(n, n)
	must(t, c.Inverse(inverse))
	for i := range n {
		identity.Row(i)[i] = 1
	}
	cond := norm(a) * norm(inverse)
	r.judge(t, "Inverse", inverse, norm(residuals(identity, a, inverse))/(float64(n)*cond*eps), r.Condition)

	// These matrices have equal columns to choose from, so two estimates may part ways.
	got := c.Cond()
	t.Logf("Cond %.2f of the truth (LAPACK %.2f)", got/cond, r.Estimate/cond)
	if !(r.Estimate/2 <= got && got <= cond*(1+threshold*eps*cond)) {
		t.Errorf("Cond is %g, LAPACK's estimate %g, and the truth %g", got, r.Estimate, cond)
	}
}

// checkChanges takes the ratio of dpot01, ‖LLᵀ − A‖ / (n‖A‖ε), for the changed A.
func (r *algebraResult) checkChanges(t *testing.T, a, b linalg.Matrix) {
	n := r.Order
	judge := func(call string, c *linalg.Cholesky, changed linalg.Matrix) {
		l := factor(t, c, n)
		r.judge(t, call, l, norm(residuals(changed, l, l))/(float64(n)*norm(changed)*eps), r.Condition)
	}
	x := mapped(linalg.Column(b.Col(0)), func(v float64) float64 { return v / math.Sqrt(float64(n)) })
	up, down := factorised(t, a), factorised(t, a)
	must(t, up.MulL(x))
	must(t, up.Update(x.Data))
	must(t, down.Downdate(x.Data))
	judge("Update", up, residuals(a, x, mapped(x, func(v float64) float64 { return -v })))
	judge("Downdate", down, residuals(a, x, x))

	var appended linalg.Cholesky
	for i := range n {
		must(t, appended.Append(a.Row(i)[:i+1]))
	}
	judge("Append", &appended, a)
}

func factorised(t *testing.T, a linalg.Matrix) *linalg.Cholesky {
	c := new(linalg.Cholesky)
	must(t, c.FactorizeUpper(a))
	return c
}

// norm returns the 1-norm.
func norm(m linalg.Matrix) float64 { return largest(columnSums(m)...) }
