package main

var pairRoutines = []routine{
	{"sqDist", "dst, a, b, scale []float64, aStep, bStep int, limit float64", sqDist},
	{"sqDistSums", "sums, weights, a, b, scale []float64, aStep, bStep int, limit float64", sqDistSums},
	{"inner", "dst, a, b, scale []float64, aStep, bStep int", inner},
	{"diff", "dst, a, b []float64, aStep, bStep int, scale, lo, hi float64", diff},
}

// pairs points at one input of one line of pairs, as simd.Pairs lays them out.
type pairs struct {
	f                  *function
	a, b, aStep, bStep gpr
}

func (f *function) pairs() pairs {
	return pairs{f, f.pointer("a"), f.pointer("b"), f.stride("aStep"), f.stride("bStep")}
}

// fork returns pairs that move on their own.
func (p pairs) fork() pairs {
	p.a, p.b = p.f.duplicate(p.a), p.f.duplicate(p.b)
	return p
}

func (p pairs) nextLine() {
	p.f.addScaled(p.a, p.a, p.aStep, 0)
	p.f.addScaled(p.b, p.b, p.bStep, 0)
}

func (p pairs) nextInput() {
	p.f.advance(valueBytes, p.a)
	p.f.advance(lineBytes, p.b)
}

// combine returns a new bundle with a op b for so many lines, and moves past them.
func (p pairs) combine(o op, lines int) bundle {
	var result bundle
	for range lines {
		b := p.f.loadLines(p.b.at(0), 1)
		result = append(result, p.f.do(o, b, p.a.at(0), b)...)
		p.nextLine()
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

// sumInputs describes dst = finish(Σ over inputs), where term adds one input's share.
func sumInputs(f *function, term func(sum bundle, input pairs, scale mem, lines int), finish func(sum bundle)) {
	p := f.pairs()
	f.elementwise(2, []string{"dst"}, func(s []stream) {
		lines := s[0].lines
		sum := f.zeros(lines * f.perLine())
		p.fork().overInputs(func(input pairs, scale mem) { term(sum, input, scale, lines) })
		finish(sum)
		s[0].store(sum)
		f.addScaled(p.a, p.a, p.aStep, log2(lines))
		f.addScaled(p.b, p.b, p.bStep, log2(lines))
	})
}

func sqDist(f *function) {
	sumInputs(f, func(sum bundle, input pairs, scale mem, lines int) {
		t := f.apply(mul, input.combine(sub, lines), scale)
		f.do(mulAdd, sum, t, t)
	}, func(sum bundle) { f.apply(minimum, sum, f.valueOf("limit")) })
}

func inner(f *function) {
	sumInputs(f, func(sum bundle, input pairs, scale mem, lines int) {
		f.do(mulAdd, sum, input.combine(mul, lines), scale)
	}, func(bundle) {})
}

func sqDistSums(f *function) {
	out, limit := f.pointer("sums"), f.valueOf("limit").registers(f)
	f.pairs().overInputs(func(input pairs, scaleAt mem) {
		scale, sums := scaleAt.registers(f), f.zeros(max(chains, f.perLine()))
		f.elementwise(3, []string{"weights"}, func(s []stream) {
			t := f.apply(mul, input.combine(sub, s[0].lines), scale)
			f.apply(minimum, f.apply(mul, t, t), limit)
			f.do(mulAdd, sums[:len(t)], t, s[0].load())
		})
		f.storeFirst(out.at(0), f.apply(add, f.totals(f.fold(sums, 1)), out.at(0))[0])
		f.advance(valueBytes, out)
	})
}

func diff(f *function) {
	p := f.pairs()
	f.elementwise(1, []string{"dst"}, func(s []stream) {
		s[0].store(f.clamped(f.apply(mul, p.combine(sub, s[0].lines), f.valueOf("scale"))))
	})
}
