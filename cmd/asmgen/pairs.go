package main

var pairRoutines = []routine{
	{"sqDist", "dst, a, b, scale []float64, aStep, bStep int, limit float64", sqDist},
	{"sqDistSums", "sums, weights, a, b, scale []float64, aStep int, limit float64", sqDistSums},
	{"inner", "dst, a, b, scale []float64, aStep, bStep int", inner},
	{"diff", "dst, a, b []float64, aStep, bStep int, scale, lo, hi float64", diff},
}

// pairs points at one input of one line of pairs, as simd.Pairs lays them out.
type pairs struct {
	f       *function
	a, b    gpr
	movingA bool // from line to line; otherwise b moves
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

// eitherLayout describes body twice, so that each loads its still side only once.
func (f *function) eitherLayout(body func(pairs)) {
	movingB := f.newLabel("movingB")
	f.scope(func() { f.branch(f.word(f.valueOf("aStep")), equal, 0, movingB) })
	f.scope(func() { body(f.pairs(true)) })
	f.ret()
	f.label(movingB)
	body(f.pairs(false))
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
	p.f.advance(valueBytes, p.a)
	p.f.advance(lineBytes, p.b)
}

// still returns a new bundle with the side that does not move.
func (p pairs) still() bundle {
	if p.movingA {
		return p.f.loadLines(p.b.at(0), 1)
	}
	return p.a.at(0).registers(p.f)
}

// combine returns a new bundle with a op b for so many lines, and moves past them.
func (p pairs) combine(o op, still bundle, lines int) bundle {
	var result bundle
	for range lines {
		if p.movingA {
			line := p.f.newBundle(len(still))
			a := line[len(line)-1:]
			p.f.splat(a[0], p.a.at(0))
			result = append(result, p.f.do(o, line, a, still)...)
		} else {
			b := p.f.loadLines(p.b.at(0), 1)
			result = append(result, p.f.do(o, b, still, b)...)
		}
		p.skip(1)
	}
	return result
}

// overInputs gives body each input in turn, with its scale.
func (p pairs) overInputs(body func(input pairs, scale mem)) {
	f := p.f
	scale := f.pointer("scale")
	f.loop(f.word(f.lengthOf("scale")), 1, func() {
		body(p.fork(), scale.at(0))
		p.nextInput()
		f.advance(valueBytes, scale)
	})
}

// sumInputs describes dst = finish(Σ over inputs), where term adds the share of
// one input's a op b.
func sumInputs(f *function, o op, term func(sum, combined bundle, scale mem), finish func(sum bundle)) {
	f.eitherLayout(func(p pairs) {
		f.elementwise(2, []string{"dst"}, func(s []stream) {
			lines, inputs := s[0].lines, p
			sum := f.zeros(lines * f.perLine())
			inputs.a, inputs.b = f.duplicate(p.a), f.duplicate(p.b)
			inputs.overInputs(func(input pairs, scale mem) { term(sum, input.combine(o, input.still(), lines), scale) })
			finish(sum)
			s[0].store(sum)
			p.skip(lines)
		})
	})
}

func sqDist(f *function) {
	sumInputs(f, sub, func(sum, t bundle, scale mem) {
		f.do(mulAdd, sum, f.apply(mul, t, scale), t)
	}, func(sum bundle) { f.apply(minimum, sum, f.valueOf("limit")) })
}

func inner(f *function) {
	sumInputs(f, mul, func(sum, t bundle, scale mem) { f.do(mulAdd, sum, t, scale) }, func(bundle) {})
}

func sqDistSums(f *function) {
	out := f.pointer("sums")
	f.pairs(true).overInputs(func(input pairs, scaleAt mem) {
		b, scale, sums := input.still(), scaleAt.registers(f), f.zeros(max(chains, f.perLine()))
		f.elementwise(3, []string{"weights"}, func(s []stream) {
			t := f.apply(mul, input.combine(sub, b, s[0].lines), scale)
			f.apply(minimum, f.apply(mul, t, t), f.valueOf("limit"))
			f.do(mulAdd, sums[:len(t)], t, s[0].load())
		})
		f.storeFirst(out.at(0), f.apply(add, f.totals(f.fold(sums, 1)), out.at(0))[0])
		f.advance(valueBytes, out)
	})
}

func diff(f *function) {
	f.eitherLayout(func(p pairs) {
		still := p.still()
		f.elementwise(1, []string{"dst"}, func(s []stream) {
			s[0].store(f.clamped(f.apply(mul, p.combine(sub, still, s[0].lines), f.valueOf("scale"))))
		})
	})
}
