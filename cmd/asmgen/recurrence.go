package main

var recurrenceRoutines = []routine{
	{"run", "assignments []assignment, products []product", run},
	{"splitProduct", "parts, x []float64", splitProduct},
	{"prefetch", "x []float64, stride int", prefetchRoutine},
}

// run interprets a simd.Program, whose cells have two lines.
func run(f *function) {
	const cellLines = 2
	const dstField, startField, productsField, kindField, fields = 0, 1, 2, 3, 4
	const adds, subtracts = 0, 1
	f.useConstants()
	assignment, product := f.pointer("assignments"), f.pointer("products")
	field := func(of gpr, i int) gpr { return f.word(of.at(i * valueBytes)) }
	f.loop(f.word(f.lengthOf("assignments")), 1, func() {
		start, count, kind := field(assignment, startField), field(assignment, productsField), field(assignment, kindField)
		sum := f.zeros(cellLines * f.perLine())
		started, plain, subtract, done := f.newLabel("started"), f.newLabel("add"), f.newLabel("subtract"), f.newLabel("done")
		accumulate := func(o op) {
			top := f.newLabel("product")
			f.label(top)
			f.scope(func() {
				f.do(o, sum, f.loadLines(field(product, 0).at(0), cellLines), f.loadLines(field(product, 1).at(0), cellLines))
			})
			f.advance(2*valueBytes, product)
			f.advance(-1, count)
			f.branch(count, atLeast, 1, top)
		}
		f.branch(start, equal, 0, started)
		for i, v := range sum {
			f.load(v, start.at(i*f.vectorBytes()))
		}
		f.label(started)
		f.branch(kind, equal, adds, plain)
		f.branch(kind, equal, subtracts, subtract)
		accumulate(mulAdd)
		f.do(div, sum, constant(1), sum)
		f.jump(done)
		f.label(subtract)
		accumulate(mulSub)
		f.jump(done)
		f.label(plain)
		accumulate(mulAdd)
		f.label(done)
		f.storeVectors(field(assignment, dstField).at(0), sum)
		f.advance(fields*valueBytes, assignment)
	})
}

func splitProduct(f *function) {
	const signAndExponent = 64 - fractionBits
	f.useConstants()
	one, x := constant(1).registers(f), f.pointer("x")
	mantissa, exponent, least := f.repeat(constant(1), f.perLine()), f.zeros(f.perLine()), f.repeat(constant(1), f.perLine())
	f.loop(f.word(f.lengthOf("x")), lineValues, func() {
		values := f.loadLines(x.at(0), 1)
		f.apply(minimum, least, values)
		f.apply(addBits, exponent, f.shift(f.loadLines(x.at(0), 1), -fractionBits))
		fraction := f.shift(f.shift(values, signAndExponent), -signAndExponent)
		f.apply(mul, mantissa, f.apply(addBits, fraction, one))
		f.advance(lineBytes, x)
	})
	parts := f.pointer("parts")
	for i, b := range []bundle{mantissa, exponent, least} {
		f.storeVectors(parts.at(i*lineBytes), b)
	}
}

func prefetchRoutine(f *function) {
	x, left, stride := f.pointer("x"), f.word(f.lengthOf("x")), f.word(f.valueOf("stride"))
	f.loop(left, 1, func() {
		f.prefetch(x.at(0))
		f.addScaled(x, x, stride, log2(valueBytes))
		f.subWord(left, stride)
		f.advance(1, left) // The loop takes that off again.
	})
}
