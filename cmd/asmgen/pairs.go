package main

import "slices"

var pairRoutines = []routine{
	{"sqDist", "dst, a, b, scale []float64, aStep, bStep int, limit float64", inEitherLayout(sqDist)},
	{"sqDistSums", "sums, weights, a, b, scale []float64, aStep int, limit float64", withMovingA(sqDistSums)},
	{"inner", "dst, a, b []float64, inputs, aStep, bStep int, scale, offset float64", inEitherLayout(inner)},
	{"diff", "dst, a, b []float64, aStep, bStep int, scale, lo, hi float64", inEitherLayout(diff)},

	{"batchSqDist", "dst, a, b, scale []float64, bStep int, limit float64", inBatch(sqDist)},
	{"batchSqDistSums", "sums, weights, a, b, scale []float64, bStep int, limit float64", inBatch(sqDistSums)},
	{"batchInner", "dst, a, b []float64, inputs, bStep int, scale, offset float64", inBatch(inner)},
	{"batchDiff", "dst, a, b []float64, bStep int, scale, lo, hi float64", inBatch(diff)},
}

// pairs points at one input of one line of pairs, as simd.Pairs lays them out.
type pairs struct {
	f       *function
	a, b    gpr
	movingA bool // from line to line; otherwise b moves
	panelA  bool // a has a point for each lane, as b has
	step    gpr
}

func (f *function) pairs(movingA bool) pairs {
	p := pairs{f: f, a: f.pointer("a"), b: f.pointer("b"), movingA: movingA}
	if movingA {
		p.step = f.stride("aStep")
	} else {
		p.step = f.stride("bStep")
	}
	return p
}

// inEitherLayout describes body twice, so that each loads its still side only once.
func inEitherLayout(body func(*function, pairs)) func(*function) {
	return func(f *function) {
		movingB := f.newLabel("movingB")
		f.scope(func() { f.branch(f.word(f.valueOf("aStep")), equal, 0, movingB) })
		f.scope(func() { body(f, f.pairs(true)) })
		f.ret()
		f.label(movingB)
		body(f, f.pairs(false))
	}
}

func withMovingA(body func(*function, pairs)) func(*function) {
	return func(f *function) { body(f, f.pairs(true)) }
}

// inBatch describes body for one panel that meets many, lane by lane.
func inBatch(body func(*function, pairs)) func(*function) {
	return func(f *function) {
		p := f.pairs(false)
		p.panelA = true
		body(f, p)
	}
}

func (p *pairs) moving() *gpr {
	if p.movingA {
		return &p.a
	}
	return &p.b
}

// fork returns pairs that go down the lines on their own.
func (p pairs) fork() pairs {
	*p.moving() = p.f.duplicate(*p.moving())
	return p
}

// skip moves on by a power of two of lines.
func (p pairs) skip(lines int) { p.f.addScaled(*p.moving(), *p.moving(), p.step, log2(lines)) }

func (p pairs) nextInput() {
	if p.panelA {
		p.f.advance(lineBytes, p.a)
	} else {
		p.f.advance(valueBytes, p.a)
	}
	p.f.advance(lineBytes, p.b)
}

// still returns a new bundle with the side that does not move.
func (p pairs) still() bundle {
	switch {
	case p.movingA:
		return p.f.loadLines(p.b.at(0), 1)
	case p.panelA:
		return p.f.loadLines(p.a.at(0), 1)
	default:
		return p.a.at(0).registers(p.f)
	}
}

// next returns a new bundle with the side that moves, and goes on to the next line.
func (p pairs) next() bundle {
	defer p.skip(1)
	return pairs{f: p.f, a: p.a, b: p.b, movingA: !p.movingA}.still()
}

// differences returns a new bundle with a − b for so many lines, and moves past them.
func (p pairs) differences(still bundle, lines int) bundle {
	var result bundle
	for range lines {
		line := p.next()
		a, b := still, line
		if p.movingA {
			a, b = line, still
			line = append(p.f.newBundle(len(b)-1), line...)
		}
		result = append(result, p.f.do(sub, line, a, b)...)
	}
	return result
}

// overInputs gives body each of so many inputs in turn.
func (p pairs) overInputs(count mem, body func(input pairs)) {
	p.f.loop(p.f.word(count), 1, func() {
		body(p.fork())
		p.nextInput()
	})
}

// sumInputs describes dst, some lines at a time. fill gets their sums at 0, and
// pairs at their first input.
func sumInputs(f *function, p pairs, fill func(sum bundle, p pairs)) {
	f.chains = 2 * chains // there is little other work to fill the wait for a sum
	f.elementwise(1, []string{"dst"}, func(s []stream) {
		lines, first := s[0].lines, p
		sum := f.zeros(lines * f.perLine())
		first.a, first.b = f.duplicate(p.a), f.duplicate(p.b)
		fill(sum, first)
		s[0].store(sum)
		p.skip(lines)
	})
}

func sqDist(f *function, p pairs) {
	sumInputs(f, p, func(sum bundle, p pairs) {
		scale := f.pointer("scale")
		p.overInputs(f.lengthOf("scale"), func(input pairs) {
			still, factor := input.still(), scale.at(0).registers(f)
			for line := range slices.Chunk(sum, f.perLine()) {
				f.scope(func() {
					t := f.apply(mul, input.differences(still, 1), factor)
					f.do(mulAdd, line, t, t)
				})
			}
			f.advance(valueBytes, scale)
		})
		f.apply(minimum, sum, f.valueOf("limit"))
	})
}

func inner(f *function, p pairs) {
	sumInputs(f, p, func(sum bundle, p pairs) {
		p.overInputs(f.valueOf("inputs"), func(input pairs) {
			still := input.still()
			for line := range slices.Chunk(sum, f.perLine()) {
				f.scope(func() { f.do(mulAdd, line, still, input.next()) })
			}
		})
		f.hornerStep(sum, f.valueOf("scale"), f.valueOf("offset"))
	})
}

func sqDistSums(f *function, p pairs) {
	out, scales := f.pointer("sums"), f.pointer("scale")
	p.overInputs(f.lengthOf("scale"), func(input pairs) {
		b, scale, sums := input.still(), scales.at(0).registers(f), f.zeros(max(chains, f.perLine()))
		f.elementwise(3, []string{"weights"}, func(s []stream) {
			t := f.apply(mul, input.differences(b, s[0].lines), scale)
			f.apply(minimum, f.apply(mul, t, t), f.valueOf("limit"))
			f.do(mulAdd, sums[:len(t)], t, s[0].load())
		})
		f.storeFirst(out.at(0), f.apply(add, f.totals(f.fold(sums, 1)), out.at(0))[0])
		f.advance(valueBytes, out, scales)
	})
}

func diff(f *function, p pairs) {
	still := p.still()
	f.elementwise(1, []string{"dst"}, func(s []stream) {
		s[0].store(f.clamped(f.apply(mul, p.differences(still, s[0].lines), f.valueOf("scale"))))
	})
}
