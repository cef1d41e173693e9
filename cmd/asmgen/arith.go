package main

import "slices"

var arithRoutines = []routine{
	{"mul", "dst, x, y []float64", func(f *function) { binary(f, mul) }},
	{"div", "dst, x, y []float64", func(f *function) { binary(f, div) }},
	{"mulAdd", "dst, x, y []float64", mulAddRoutine},
	{"fill", "dst []float64, c float64", fill},
	{"affine", "dst, x []float64, a, c float64", affine},
	{"combine", "dst, x, y []float64, a, b, c float64", combine},
	{"mulCubic", "dst, x, y []float64, c0, c1, c2, c3 float64", mulCubic},
	{"patch", "dst, x, y, c []float64, limit float64", patch},
	{"clamp", "dst, x []float64, lo, hi float64", clamp},
	{"sqrt", "dst, x []float64", sqrtRoutine},
	{"dotLanes", "sum, x, y []float64", dotLanes},
	{"peak", "sink []float64, rounds int, x float64", peak},
}

// A stream is the part of a slice that one turn of a loop works on.
type stream struct {
	f     *function
	at    mem
	lines int
}

func (s stream) load() bundle   { return s.f.loadLines(s.at, s.lines) }
func (s stream) store(b bundle) { s.f.storeVectors(s.at, b) }

// elementwise loops over slices side by side, for the length of the first.
// body needs at most live bundles at a time.
func (f *function) elementwise(live int, names []string, body func(s []stream)) {
	pointers := make([]gpr, len(names))
	for i, name := range names {
		pointers[i] = f.pointer(name)
	}
	f.overLines(names[0], live, func(lines int) {
		streams := make([]stream, len(names))
		for i, p := range pointers {
			streams[i] = stream{f, p.at(0), lines}
		}
		body(streams)
		f.advance(lines*lineBytes, pointers...)
	})
}

// mapX describes dst = body(x).
func (f *function) mapX(live int, body func(x bundle) bundle) {
	f.elementwise(live, []string{"dst", "x"}, func(s []stream) { s[0].store(body(s[1].load())) })
}

// mapXY describes dst = body(x, y), which may also read dst.
func (f *function) mapXY(body func(dst stream, x, y bundle) bundle) {
	f.elementwise(3, []string{"dst", "x", "y"}, func(s []stream) { s[0].store(body(s[0], s[1].load(), s[2].load())) })
}

func binary(f *function, o op) {
	f.mapXY(func(_ stream, x, y bundle) bundle { return f.apply(o, x, y) })
}

func mulAddRoutine(f *function) {
	f.mapXY(func(dst stream, x, y bundle) bundle { return f.do(mulAdd, dst.load(), x, y) })
}

func fill(f *function) {
	c := f.valueOf("c").registers(f)
	f.elementwise(1, []string{"dst"}, func(s []stream) { s[0].store(slices.Repeat(c, s[0].lines*f.perLine())) })
}

func affine(f *function) {
	f.mapX(2, func(x bundle) bundle {
		f.hornerStep(x, f.valueOf("a"), f.valueOf("c"))
		return x
	})
}

func combine(f *function) {
	f.mapXY(func(_ stream, x, y bundle) bundle {
		f.hornerStep(x, f.valueOf("a"), f.valueOf("c"))
		return f.do(mulAdd, x, y, f.valueOf("b"))
	})
}

func mulCubic(f *function) {
	f.mapXY(func(_ stream, x, y bundle) bundle {
		return f.apply(mul, y, f.polynomial(x, f.valueOf("c0"), f.valueOf("c1"), f.valueOf("c2"), f.valueOf("c3")))
	})
}

func patch(f *function) {
	f.elementwise(3, []string{"dst", "x", "y"}, func(s []stream) {
		x := s[1].load()
		sum, other := f.zeros(len(x)), f.newBundle(len(x))
		c, count := f.pointer("c"), f.word(f.lengthOf("c"))
		f.addScaled(c, c, count, log2(valueBytes))
		// Two steps of Horner's rule bring the sum back to its own registers.
		step := func(to, from bundle, term mem) {
			for _, v := range to {
				f.splat(v, term)
			}
			f.do(mulAdd, to, from, x)
		}
		f.loop(count, 2, func() {
			f.advance(-2*valueBytes, c)
			step(other, sum, c.at(valueBytes))
			step(sum, other, c.at(0))
		})
		f.free(other)
		f.scope(func() { f.apply(mul, sum, s[2].load()) })

		// Above the limit, flip the bits in which the sum differs from dst.
		flips := f.apply(xorBits, s[0].load(), sum)
		limit, scratch := f.valueOf("limit").registers(f), f.newVreg()
		for i := range flips {
			f.keepAbove(flips[i], x[i], limit[0], scratch)
		}
		s[0].store(f.apply(xorBits, sum, flips))
	})
}

func clamp(f *function) { f.mapX(1, f.clamped) }

// clamped holds x between the arguments lo and hi.
func (f *function) clamped(x bundle) bundle {
	return f.apply(minimum, f.apply(maximum, x, f.valueOf("lo")), f.valueOf("hi"))
}

func sqrtRoutine(f *function) {
	f.mapX(1, func(x bundle) bundle { return f.apply(sqrt, x, x) })
}

func dotLanes(f *function) {
	sums := f.zeros(max(chains, f.perLine()))
	f.elementwise(3, []string{"x", "y"}, func(s []stream) {
		x := s[0].load()
		f.do(mulAdd, sums[:len(x)], x, s[1].load())
	})
	f.addToLine(f.pointer("sum").at(0), sums)
}

// addToLine adds a bundle of whole lines to the one line at dst.
func (f *function) addToLine(dst mem, b bundle) {
	f.storeVectors(dst, f.apply(add, f.fold(b, f.perLine()), f.loadLines(dst, 1)))
}

// peak keeps the shape of its twin: 12 sums, each taken 4 steps in a round.
func peak(f *function) {
	x, sums := f.valueOf("x").registers(f), f.zeros(12)
	f.loop(f.word(f.valueOf("rounds")), 1, func() {
		for range 4 {
			f.do(mulAdd, sums, x, x)
		}
	})
	f.storeFirst(f.pointer("sink").at(0), sums[0])
}
