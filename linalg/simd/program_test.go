package simd

import (
	"math"
	"slices"
	"testing"
)

// runTrial writes assignments of every kind, with and without a start.
func runTrial(c *trial) float64 {
	const mostProducts = 3
	cell := func() *Cell { return (*Cell)(c.values(Width)) }
	var p Program
	for range c.size {
		for range 1 + c.rng.IntN(mostProducts) {
			p.Product(cell(), cell())
		}
		start := cell()
		switch c.rng.IntN(4) {
		case 0:
			p.Add(start, start)
		case 1:
			p.Subtract(cell(), start)
		case 2:
			p.Subtract(cell(), nil)
		default:
			for i := range start {
				start[i] += mostProducts + 2
			}
			p.Invert(cell(), start)
		}
	}
	c.run(p.assignments, p.products)
	return summed(mostProducts, 1)
}

// kalmanTrial keeps A small and S above 1, so that errors die away from step to step.
func kalmanTrial(c *trial) float64 {
	steps := func(scale, offset float64) *Steps {
		x := c.values(len(Steps{}))
		combineGo(x, x, x, scale, 0, offset)
		return (*Steps)(x)
	}
	cell := func() *Cell { return (*Cell)(c.values(Width)) }
	k := Kalman{
		A:     [4]*Steps{steps(0.2, 0), steps(0.2, 0), steps(0.2, 0), steps(0.2, 0)},
		Q:     [3]*Steps{steps(0.1, 0.8), steps(0.1, 0), steps(0.1, 0.8)},
		Noise: steps(0.1, 0.8), Precision: steps(1, 0), P: [3]*Cell{cell(), cell(), cell()},
	}
	for range c.size % 4 {
		k.Targets = append(k.Targets, KalmanTarget{steps(1, 0), steps(1, 0), [2]*Cell{cell(), cell()}})
	}
	c.kalman(&k, k.Targets)
	return summed(4, 1)
}

func splitProductTrial(c *trial) float64 {
	c.splitProduct(c.values(3*Lanes), c.lines())
	return 0
}

func TestProgramRunsInOrder(t *testing.T) {
	var x, y, inverse Cell
	for i := range x {
		x[i] = float64(i + 1)
	}
	var p Program
	p.Product(&x, &x)
	p.Add(&x, nil)
	p.Reset()
	p.Product(&x, &x)
	p.Product(&x, &x)
	p.Add(&y, nil)
	p.Product(&y, &x)
	p.Subtract(&y, &x)
	p.Product(&y, &y)
	p.Invert(&inverse, &x)
	p.Run()
	for i, v := range x {
		if want := 1 / (v + (v-2*v*v*v)*(v-2*v*v*v)); inverse[i] != want {
			t.Errorf("lane %d has %v, want %v", i, inverse[i], want)
		}
	}
}

func TestLargest(t *testing.T) {
	for i := range 3 * Lanes {
		x := slices.Repeat([]float64{-5, 2, 1}, Lanes)
		if x[i] = 3; Largest(x) != 3 {
			t.Errorf("the largest of %v is %v", x, Largest(x))
		}
	}
}

func TestSumLog(t *testing.T) {
	x := slices.Repeat([]float64{math.MaxFloat64, minNormal, 1e-200, 0.75, 3}, 200)
	want := 200 * (math.Log(4) + math.Log(2.25e-200))
	if got := SumLog(x); !(math.Abs(got-want) <= 8*eps*math.Abs(want)) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := SumLog(nil); got != 0 {
		t.Errorf("no values give %v", got)
	}
	for _, bad := range []float64{0, -1, minNormal / 2} {
		if x[13] = bad; !math.IsNaN(SumLog(x)) {
			t.Errorf("%v is accepted", bad)
		}
	}
}
