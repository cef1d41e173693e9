package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

const eps = 0x1p-53

// backends lists those that the CPU can run.
func backends() (all []backend) {
	for b := range backend(len(traits)) {
		if b.supported() {
			all = append(all, b)
		}
	}
	return all
}

func onEveryBackend(t *testing.T, body func(*testing.T, backend)) {
	for _, b := range backends() {
		t.Run(traits[b].name, func(t *testing.T) { body(t, b) })
	}
}

// A trial makes the arguments of one call, the same for the same seed, and
// remembers every buffer, so that a write to the wrong one shows too.
type trial struct {
	backend
	t       testing.TB
	rng     *rand.Rand
	size    int // from 0 to 12
	buffers [][]float64
	frees   []func()
}

// values returns n values between −1 and 1, against an unreadable page.
func (c *trial) values(n int) []float64 {
	x, free := guarded(c.t, n, c.rng.IntN(4) > 0)
	for i := range x {
		x[i] = 2*c.rng.Float64() - 1
	}
	c.buffers, c.frees = append(c.buffers, x), append(c.frees, free)
	return x
}

func (c *trial) lines() []float64 { return c.values(Lanes * c.size) }

// positive returns lines of values between 1 and 2.
func (c *trial) positive() []float64 {
	x := c.lines()
	for i := range x {
		x[i] = 1 + math.Abs(x[i])
	}
	return x
}

func (c *trial) panels(count, length int) [][]float64 {
	panels := make([][]float64, count)
	for p := range panels {
		panels[p] = c.values(length)
	}
	return panels
}

// dominant returns a block whose diagonal is twice the rest of any row, so that
// substituting or eliminating with it magnifies no error.
func (c *trial) dominant() []float64 {
	d := c.values(Diagonal)
	for j := range Lanes {
		d[(Lanes+1)*j] += 15
		d[Block+j] = 1 / d[(Lanes+1)*j]
	}
	return d
}

func (c *trial) maybeDiagonal() []float64 {
	if c.rng.IntN(2) == 0 {
		return nil
	}
	return c.dominant()
}

// pairs returns points for c.size lines, in either layout.
func (c *trial) pairs(inputs int) (a, b []float64, aStep, bStep int) {
	if aStep = c.rng.IntN(2) * (inputs + c.rng.IntN(2)); aStep == 0 {
		bStep = Lanes * (inputs + c.rng.IntN(2))
	}
	last := max(c.size-1, 0)
	return c.values(last*aStep + inputs), c.values(last*bStep + Lanes*inputs), aStep, bStep
}

// summed bounds the error of a sum of n terms of the given size, in units of eps.
func summed(n int, size float64) float64 { return float64(n+4) * float64(n+1) * size }

// calls has one entry for each routine. It returns a bound on the error of any
// one result, in units of eps.
var calls = map[string]func(c *trial) float64{
	"mul":     func(c *trial) float64 { c.mul(c.lines(), c.lines(), c.lines()); return 0 },
	"div":     func(c *trial) float64 { c.div(c.lines(), c.lines(), c.positive()); return 0 },
	"sqrt":    func(c *trial) float64 { c.sqrt(c.lines(), c.positive()); return 0 },
	"clamp":   func(c *trial) float64 { c.clamp(c.lines(), c.lines(), -0.3, 0.6); return 0 },
	"mulAdd":  func(c *trial) float64 { c.mulAdd(c.lines(), c.lines(), c.lines()); return 3 },
	"fill":    func(c *trial) float64 { c.fill(c.lines(), 0.3); return 0 },
	"affine":  func(c *trial) float64 { c.affine(c.lines(), c.lines(), 0.3, -0.7); return 2 },
	"combine": func(c *trial) float64 { c.combine(c.lines(), c.lines(), c.lines(), 0.3, -0.7, 0.9); return 6 },
	"mulCubic": func(c *trial) float64 {
		c.mulCubic(c.lines(), c.lines(), c.lines(), 0.9, -0.7, 0.5, 0.3)
		return 7 * 2.4
	},
	"patch": func(c *trial) float64 {
		terms := 2 * c.rng.IntN(6)
		c.patch(c.lines(), c.lines(), c.lines(), c.values(terms), 0.4)
		return 2 * summed(terms, 1)
	},
	"exp":    func(c *trial) float64 { c.exp(c.lines(), c.lines(), -0.6, 0.5, -0.4); return 5 },
	"log1p":  func(c *trial) float64 { c.log1p(c.lines(), c.positive(), 0.8, 1.5); return 8 },
	"sinCos": func(c *trial) float64 { c.sinCos(c.lines(), c.lines(), c.lines(), 7.3); return 9 },
	"dotLanes": func(c *trial) float64 {
		c.dotLanes(c.values(Lanes), c.lines(), c.lines())
		return summed(c.size, 1)
	},
	"sqDist": func(c *trial) float64 {
		inputs := 1 + c.rng.IntN(5)
		a, b, aStep, bStep := c.pairs(inputs)
		c.sqDist(c.lines(), a, b, c.values(inputs), aStep, bStep, 2)
		return summed(inputs, 4)
	},
	"sqDistSums": func(c *trial) float64 {
		inputs := 1 + c.rng.IntN(5)
		a, b, aStep, _ := c.pairs(inputs)
		c.sqDistSums(c.values(inputs), c.lines(), a, b, c.values(inputs), aStep, 1)
		return summed(Lanes*c.size, 1)
	},
	"inner": func(c *trial) float64 {
		inputs := 1 + c.rng.IntN(5)
		a, b, aStep, bStep := c.pairs(inputs)
		c.inner(c.lines(), a, b, inputs, aStep, bStep, 0.8, -0.2)
		return summed(inputs, 1)
	},
	"diff": func(c *trial) float64 {
		a, b, aStep, bStep := c.pairs(1)
		c.diff(c.lines(), a, b, aStep, bStep, 0.7, -0.5, 0.9)
		return 0
	},
	"batchSqDist": func(c *trial) float64 {
		inputs, a, b, step := c.batchPairs()
		c.batchSqDist(c.lines(), a, b, c.values(inputs), step, 2)
		return summed(inputs, 4)
	},
	"batchSqDistSums": func(c *trial) float64 {
		inputs, a, b, step := c.batchPairs()
		c.batchSqDistSums(c.values(inputs), c.lines(), a, b, c.values(inputs), step, 1)
		return summed(Lanes*c.size, 1)
	},
	"batchInner": func(c *trial) float64 {
		inputs, a, b, step := c.batchPairs()
		c.batchInner(c.lines(), a, b, inputs, step, 0.8, -0.2)
		return summed(inputs, 1)
	},
	"batchDiff": func(c *trial) float64 {
		_, a, b, step := c.batchPairs()
		c.batchDiff(c.lines(), a, b, step, 0.7, -0.5, 0.9)
		return 0
	},
	"batchFactor": func(c *trial) float64 {
		first, height := batchRows*c.size, 1+c.rng.IntN(batchRows)
		l := c.dominantBatch(first+height, first)
		c.batchFactor(l, l[BatchLen(first):], first, height, 0)
		return summed(first+height, 1)
	},
	"batchSolve": func(c *trial) float64 {
		c.batchSolve(c.lines(), c.dominantBatch(c.size, c.size))
		return summed(c.size, 1)
	},
	"batchSolveBack": func(c *trial) float64 {
		c.batchSolveBack(c.lines(), c.dominantBatch(c.size, c.size))
		return summed(c.size, 1)
	},
	"mulVec": func(c *trial) float64 {
		c.mulVec(c.values(Lanes), c.values(Block*c.size), c.lines())
		return summed(Lanes*c.size, 1)
	},
	"mulVecBack": func(c *trial) float64 {
		c.mulVecBack(c.lines(), c.values(Block*c.size), c.values(Lanes))
		return summed(Lanes, 1)
	},
	"rotate": func(c *trial) float64 {
		cos, sin := c.values(c.size), c.values(c.size)
		c.rotate(c.lines(), c.values(Lanes), cos, sin)
		return 3 * summed(c.size, 1)
	},
	"transpose": func(c *trial) float64 {
		blocks := c.size + 1
		stride := Lanes*blocks + c.rng.IntN(3)
		rows, panel := c.values((Lanes-1)*stride+Lanes*blocks), c.values(Block*blocks)
		if c.rng.IntN(2) == 0 {
			c.transpose(panel, rows, blocks, Lanes, Block, stride, Lanes)
		} else {
			c.transpose(rows, panel, blocks, stride, Lanes, Lanes, Block)
		}
		return 0
	},
	"tile": func(c *trial) float64 {
		count, at, from, length := c.rng.IntN(6), Block*c.rng.IntN(2), Block*c.rng.IntN(2), Block*(c.size/3)
		rows, columns := max(0, Lanes*count-c.rng.IntN(Lanes)), 1+c.rng.IntN(Lanes)
		dst := c.panels(count, at+Block)
		c.tile(dst, at, c.panels(count, from+length), from, c.values(length), c.maybeDiagonal(), c.values(1), rows, columns, 0)
		clearPadding(dst, at, rows, columns)
		return summed(length/Lanes+Lanes, 1)
	},
	"tileBack": func(c *trial) float64 {
		count, at, from := c.rng.IntN(6), Block*c.rng.IntN(2), Block*c.rng.IntN(2)
		rows, columns := max(0, Lanes*count-c.rng.IntN(Lanes)), 1+c.rng.IntN(Lanes)
		dst, b, diagonal := c.panels(count, at+Block), c.panels(c.size, at+Block), c.maybeDiagonal()
		for k := columns; k < Lanes && diagonal != nil; k++ {
			for j := range k {
				diagonal[Lanes*j+k] = 0 // as in the identity, so that padding reaches no other column
			}
		}
		c.tileBack(dst, at, c.panels(count, from+Block*c.size), from, b, diagonal, rows, columns)
		clearPadding(dst, at, rows, columns)
		return summed(Lanes*c.size+Lanes, 1)
	},
	"factor": func(c *trial) float64 {
		d, b, rows := c.dominant(), c.values(Block*(c.size/4)), 1+c.rng.IntN(Lanes)
		for k := range b {
			if b[k] /= Lanes; k%Lanes >= rows { // so small, B leaves the block dominant
				b[k] = 0
			}
		}
		for i := rows; i < Lanes; i++ {
			for j := range i {
				d[Lanes*j+i], d[Lanes*i+j] = 0, 0
			}
			d[(Lanes+1)*i] = 1
		}
		c.factor(d, b, rows, 0)
		return (Lanes + 6) * 4
	},
	"product":        productTrial,
	"copyLines":      copyLinesTrial,
	"substitute":     func(c *trial) float64 { return substituteTrial(c, c.substitute) },
	"substituteBack": func(c *trial) float64 { return substituteTrial(c, c.substituteBack) },
	"mulColumns":     func(c *trial) float64 { return substituteTrial(c, c.mulColumns) },
	"dots":           dotsTrial,
	"run":            runTrial,
	"splitProduct":   splitProductTrial,
	"kalman":         kalmanTrial,
	"largest":        func(c *trial) float64 { c.largest(c.values(Lanes), c.lines()); return 0 },
	"prefetch":       func(c *trial) float64 { c.prefetch(c.lines(), 11); return 0 },
}

// clearPadding zeroes what a tile may either work out or skip.
func clearPadding(c [][]float64, at, rows, columns int) {
	for p, panel := range c {
		for k := range Block {
			if Lanes*p+k%Lanes >= rows || k/Lanes >= columns {
				panel[at+k] = 0
			}
		}
	}
}

func compareTwins(t testing.TB, b backend, name string, seed uint64, size int) {
	got := trial{backend: b, t: t, rng: rand.New(rand.NewPCG(seed, 0)), size: size}
	want := trial{backend: portable, t: t, rng: rand.New(rand.NewPCG(seed, 0)), size: size}
	tolerance := (calls[name](&got) + calls[name](&want)) * eps
	for i, buffer := range want.buffers {
		for j, w := range buffer {
			if g := got.buffers[i][j]; !(math.Abs(g-w) <= tolerance) {
				t.Fatalf("%s on %s, seed %d, size %d: buffer %d has %v at %d, its twin %v",
					name, traits[b].name, seed, size, i, g, j, w)
			}
		}
	}
	for _, free := range append(got.frees, want.frees...) {
		free()
	}
}

func TestRoutinesMatchTheirTwins(t *testing.T) {
	trials := 13 * 8
	if testing.Short() {
		trials = 13 * 2
	}
	onEveryBackend(t, func(t *testing.T, b backend) {
		for name := range calls {
			for seed := range trials {
				compareTwins(t, b, name, uint64(seed), seed%13)
			}
		}
	})
}

func FuzzRoutines(f *testing.F) {
	f.Add(uint64(1), uint8(5))
	f.Add(uint64(1<<40), uint8(12))
	f.Fuzz(func(t *testing.T, seed uint64, size uint8) {
		for _, b := range backends() {
			for name := range calls {
				compareTwins(t, b, name, seed, int(size%13))
			}
		}
	})
}

func TestGrainRemovesTinyValues(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, b backend) {
		d, c := make([]float64, Diagonal), make([]float64, Block)
		for j := range Lanes {
			d[(Lanes+1)*j] = 4
		}
		d[1], d[2], c[5], c[6] = 1e-90, 1e-30, 1e-90, 1e-30
		b.factor(d, nil, Lanes, 0x1p-200)
		b.tile([][]float64{c}, 0, [][]float64{c}, 0, nil, d, nil, Lanes, Lanes, 0x1p-200)
		if d[1] != 0 || c[5] != 0 || d[2] != 1e-30/2 || c[6] != 1e-30/2 {
			t.Errorf("the factor has %v and the tile %v, want [0 5e-31]", d[1:3], c[5:7])
		}
	})
}

func TestShortSlicesPanic(t *testing.T) {
	x := make([]float64, Block)
	short := x[:Lanes:Lanes]
	for name, call := range map[string]func(){
		"part of a line": func() { Sqrt(x[:7], x) },
		"source":         func() { Mul(x, x, short) },
		"points":         func() { SqDist(x, &Pairs{A: x, B: short, BStep: Lanes}, x[:1]) },
		"panel":          func() { Tile([][]float64{x}, Lanes, [][]float64{x}, 0, nil, nil, nil, 0) },
		"diagonal":       func() { Tile([][]float64{x}, 0, [][]float64{x}, 0, nil, x, nil, 0) },
		"rows":           func() { Pack(x, x, Lanes+1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
