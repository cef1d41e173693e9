package main

import (
	"math"
	"slices"
)

// A bundle is vector registers that go through the same operations side by
// side. One of a single register stands for the same value in all.
type bundle []vreg

// An operand is a bundle, or one value for all lanes, which is loaded for the
// one operation that uses it. Loads are cheap beside a bundle's arithmetic, and
// so no target runs out of registers for constants.
type operand interface{ registers(f *function) bundle }

type (
	constant float64
	pattern  uint64 // a constant given by its bits
)

func (b bundle) registers(*function) bundle { return b }

func (m mem) registers(f *function) bundle {
	v := f.newVreg()
	f.splat(v, m)
	return bundle{v}
}

func (c constant) registers(f *function) bundle {
	return pattern(math.Float64bits(float64(c))).registers(f)
}

func (p pattern) registers(f *function) bundle {
	if f.lanesAtOnce < f.lanes {
		return p.place(f).registers(f)
	}
	return f.loadVectors(p.place(f), 1) // the table holds a whole vector
}

// place returns where p lies in the table of constants, to which it is added if need be.
func (p pattern) place(f *function) mem {
	words := slices.Repeat([]uint64{uint64(p)}, f.lanesAtOnce)
	for i := range len(*f.constants) - len(words) + 1 {
		if slices.Equal((*f.constants)[i:][:len(words)], words) {
			return f.table.at(valueBytes * i)
		}
	}
	return f.addConstants(words)
}

// loadConstants returns a new bundle with the given bits, lane by lane.
func (f *function) loadConstants(values []uint64) bundle {
	return f.loadVectors(f.addConstants(values), len(values)/f.lanes)
}

// addConstants appends words to the table, and returns their place.
func (f *function) addConstants(words []uint64) mem {
	at := f.table.at(valueBytes * len(*f.constants))
	*f.constants = append(*f.constants, words...)
	return at
}

// masks returns the place of three lines of constants, of which only the middle
// one has its bits set. A load across either of its ends gives a mask of lanes.
func (f *function) masks() mem {
	lines := make([]uint64, 3*lineValues)
	for i := range lineValues {
		lines[lineValues+i] = math.MaxUint64
	}
	return f.addConstants(lines)
}

// useConstants must come before the first constant of a function.
func (f *function) useConstants() {
	f.table = f.newGpr()
	f.loadSymbol(f.table, constantsSymbol)
}

func (b bundle) reg(i int) vreg { return b[i%len(b)] }

func (f *function) newBundle(n int) bundle {
	b := make(bundle, n)
	for i := range b {
		b[i] = f.newVreg()
	}
	return b
}

func (f *function) free(b bundle) {
	for _, v := range b {
		f.usedVregs &^= 1 << v.n
	}
}

// do sets dst to a op b, and returns it.
func (f *function) do(o op, dst bundle, a, b operand) bundle {
	f.scope(func() {
		x, y := a.registers(f), b.registers(f)
		for i, v := range dst {
			f.op(o, v, x.reg(i), y.reg(i))
		}
	})
	return dst
}

// apply sets b to b op x, and returns it.
func (f *function) apply(o op, b bundle, x operand) bundle { return f.do(o, b, b, x) }

// derive returns a new bundle that holds b op x.
func (f *function) derive(o op, b bundle, x operand) bundle {
	return f.do(o, f.newBundle(len(b)), b, x)
}

func (f *function) zeros(n int) bundle {
	b := f.newBundle(n)
	return f.apply(xorBits, b, b)
}

// repeat returns a new bundle of n registers, each loaded with the same value.
func (f *function) repeat(x operand, n int) bundle {
	var b bundle
	for range n {
		b = append(b, x.registers(f)...)
	}
	return b
}

// hornerStep sets p = p·x + c, where c is no bundle. It may move p to other registers.
func (f *function) hornerStep(p bundle, x, c operand) {
	if f.threeOperand {
		f.do(horner, p, x, c)
		return
	}
	factor := x.registers(f)
	for i := range p {
		sum := c.registers(f)
		f.op(mulAdd, sum[0], p[i], factor.reg(i))
		f.free(p[i : i+1])
		p[i] = sum[0]
	}
	if _, held := x.(bundle); !held {
		f.free(factor)
	}
}

// polynomial returns a new bundle with Σ c[k]·xᵏ.
func (f *function) polynomial(x bundle, c ...operand) bundle {
	p := f.repeat(c[len(c)-1], len(x))
	for _, term := range slices.Backward(c[:len(c)-1]) {
		f.hornerStep(p, x, term)
	}
	return p
}

func (f *function) shift(b bundle, left int) bundle {
	for _, v := range b {
		f.shiftBits(v, v, left)
	}
	return b
}

func (m mem) plus(bytes int) mem { return m.base.at(m.offset + bytes) }

// loadVectors returns a new bundle with n vectors that follow each other.
func (f *function) loadVectors(src mem, n int) bundle {
	b := f.newBundle(n)
	for i, v := range b {
		f.load(v, src.plus(i*f.vectorBytes()))
	}
	return b
}

func (f *function) loadLines(src mem, lines int) bundle { return f.loadVectors(src, lines*f.perLine()) }

func (f *function) storeVectors(dst mem, b bundle) {
	for i, v := range b {
		f.store(dst.plus(i*f.vectorBytes()), v)
	}
}

// fold adds a bundle up, by halves, to its first n registers and returns those.
func (f *function) fold(b bundle, n int) bundle {
	for len(b) > n {
		b = f.apply(add, b[:len(b)/2], b[len(b)/2:])
	}
	return b
}

// eachMultiplier hands count values to use, each as the second factor of a
// product. They lie stride bytes apart from src on.
func (f *function) eachMultiplier(src mem, stride, count int, use func(i int, factor bundle)) {
	for i := 0; i < count; {
		f.scope(func() {
			n := 1
			if stride == valueBytes {
				n = min(f.lanesAtOnce, count-i)
			}
			for _, factor := range f.multipliers(f.newVreg(), src.plus(i*stride), n) {
				use(i, bundle{factor})
				i++
			}
		})
	}
}

// transpose transposes as many vectors as each has lanes, moving them to other registers.
func (f *function) transpose(b bundle) {
	for stage := range log2(f.lanes) {
		for i := range b {
			if j := i | 1<<stage; j != i {
				even := f.newVreg()
				f.interleave(even, b[j], b[i], b[j], stage)
				f.free(b[i : i+1])
				b[i] = even
			}
		}
	}
}

// totals returns one vector whose lane i is the sum of the lanes of b[i], and
// overwrites b. Of a single vector, it returns the sum in every lane.
func (f *function) totals(b bundle) bundle {
	even := f.newVreg()
	for stage := range log2(f.lanes) {
		var next bundle
		for i := 0; i < len(b); i += 2 {
			odd := b.reg(i + 1)
			f.interleave(even, odd, b[i], odd, stage)
			f.op(add, odd, even, odd)
			next = append(next, odd)
		}
		b = next
	}
	f.free(bundle{even})
	return b
}
