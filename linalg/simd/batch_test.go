package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// batchPairs returns one panel, and one for each of c.size lines.
func (c *trial) batchPairs() (inputs int, a, b []float64, step int) {
	inputs = 1 + c.rng.IntN(5)
	step = Lanes * (inputs + c.rng.IntN(2))
	return inputs, c.values(Lanes * inputs), c.values(max(c.size-1, 0)*step + Lanes*inputs), step
}

// dominantBatch returns a batch of order n whose diagonal is twice the rest of
// any row. Its first rows are finished ones, which hold the reciprocal.
func (c *trial) dominantBatch(n, finished int) []float64 {
	batch := c.values(BatchLen(n))
	for i := range n {
		diagonal := line(batch, BatchLen(i+1)-Lanes)
		for lane := range diagonal {
			if diagonal[lane] += float64(2*n + 1); i < finished {
				diagonal[lane] = 1 / diagonal[lane]
			}
		}
	}
	return batch
}

func element(batch []float64, i, j, lane int) float64 {
	return batch[BatchLen(max(i, j))+Lanes*min(i, j)+lane]
}

// The residual of a Cholesky solve is at most (3n+1)·eps·|L|·|Lᵀ|·|x| (Higham,
// Accuracy and Stability of Numerical Algorithms, theorem 10.4), and no element
// of |L|·|Lᵀ| exceeds the diagonal. Reciprocals and the check itself add 2n+6.
func TestBatchSolvesEveryOrder(t *testing.T) {
	for n := 0; n <= 66; n++ {
		if n == 66 {
			n = MaxBatchOrder
		}
		c := trial{t: t, rng: rand.New(rand.NewPCG(uint64(n), 1))}
		l, x := c.dominantBatch(n, 0), c.values(Lanes*n)
		a, b := slices.Clone(l), slices.Clone(x)
		BatchFactor(l, n, 0)
		BatchSolve(x, l)
		BatchSolveBack(x, l)
		for at, residual := range b {
			i, lane, size := at/Lanes, at%Lanes, 0.0
			for j := range n {
				residual -= element(a, i, j, lane) * x[Lanes*j+lane]
				size += float64(2*n+2) * math.Abs(x[Lanes*j+lane])
			}
			if !(math.Abs(residual) <= float64(5*n+7)*eps*size) {
				t.Fatalf("order %d: row %d of lane %d has the residual %v", n, i, lane, residual)
			}
		}
		for _, free := range c.frees {
			free()
		}
	}
}

func TestBatchKeepsLanesApart(t *testing.T) {
	const n, bad = 11, 5
	c := trial{t: t, rng: rand.New(rand.NewPCG(1, 1))}
	good := c.dominantBatch(n, 0)
	spoilt := slices.Clone(good)
	spoilt[BatchLen(7)-Lanes+bad] = -1
	BatchFactor(good, n, 0)
	BatchFactor(spoilt, n, 0)
	for at := range good {
		if at%Lanes != bad && good[at] != spoilt[at] {
			t.Fatalf("value %d is %v beside a bad matrix, else %v", at, spoilt[at], good[at])
		}
	}
	if got := element(spoilt, 6, 6, bad); !math.IsNaN(got) {
		t.Errorf("a negative pivot gives %v", got)
	}
}

func TestBatchGrainRemovesTinyValues(t *testing.T) {
	const n = 6
	batch := make([]float64, BatchLen(n))
	for i := range n {
		batch[BatchLen(i)], batch[BatchLen(i)+1] = 1e-90, 1e-30
		copy(batch[BatchLen(i+1)-Lanes:], slices.Repeat([]float64{4}, Lanes))
	}
	BatchFactor(batch, n, 0x1p-200)
	for i := 1; i < n; i++ {
		if got := batch[BatchLen(i):][:2]; got[0] != 0 || got[1] != 1e-30/2 {
			t.Errorf("row %d starts with %v, want [0 5e-31]", i, got)
		}
	}
}

func TestBatchPairsWalkTheTriangle(t *testing.T) {
	const n, step = 7, 2 * Lanes
	c := trial{t: t, rng: rand.New(rand.NewPCG(2, 1))}
	a, b := c.values(n*step-Lanes), c.values(n*step-Lanes)
	var want []float64
	for i := range n {
		for j := range i + 1 {
			for lane := range Lanes {
				want = append(want, a[i*step+lane]-b[j*step+lane])
			}
		}
	}
	for row := range n {
		for col := range row + 1 {
			rest := want[BatchLen(row)+Lanes*col:]
			got := make([]float64, min(len(rest), 9*Lanes))
			Diff(got, &Pairs{A: a, B: b, BStep: step, Batch: true, Row: row, Col: col}, 1)
			if !slices.Equal(got, rest[:len(got)]) {
				t.Errorf("from (%d, %d): got %v, want %v", row, col, got, rest[:len(got)])
			}
		}
	}
}

func BenchmarkBatchFactor(b *testing.B) {
	for _, n := range []int{8, 16, 31, 64} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			c := trial{t: b, rng: rand.New(rand.NewPCG(1, 1))}
			a, l := c.dominantBatch(n, 0), make([]float64, BatchLen(n))
			for b.Loop() {
				copy(l, a)
				BatchFactor(l, n, 0x1p-200)
			}
		})
	}
}
