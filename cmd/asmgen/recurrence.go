package main

var recurrenceRoutines = []routine{
	{"run", "assignments []assignment, products []product", run},
	{"kalman", "k *Kalman, targets []KalmanTarget", kalman},
	{"largest", "most, x []float64", largest},
	{"splitProduct", "parts, x []float64", splitProduct},
	{"prefetch", "x []float64, stride int", prefetchRoutine},
}

// cellLines is the size of a simd.Cell.
const cellLines = 2

// run interprets a simd.Program.
func run(f *function) {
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

// kalman takes one vector through a step at a time. The other vectors of a cell
// come next, and hide its latency.
func kalman(f *function) {
	const aField, qField, noiseField, precisionField, pField = 0, 4, 7, 8, 9
	const yField, innovationField, meanField, targetFields = 0, 1, 2, 4
	f.useConstants()
	k, inSteps, next := f.word(f.valueOf("k")), f.newGpr(), f.newLabel("vector")
	f.subWord(inSteps, inSteps)
	f.label(next)
	inCell, address := f.duplicate(inSteps), f.newGpr()
	f.maskWord(inCell, cellLines*lineBytes-1)
	at := func(of gpr, field int, offset gpr) mem {
		f.loadWord(address, of.at(field*valueBytes))
		f.addScaled(address, address, offset, 0)
		return address.at(0)
	}
	load := func(of gpr, field, count int, offset gpr) (b bundle) {
		for i := range count {
			b = append(b, f.loadVectors(at(of, field+i, offset), 1)...)
		}
		return b
	}
	store := func(of gpr, field int, offset gpr, b bundle) {
		for i, v := range b {
			f.store(at(of, field+i, offset), v)
		}
	}
	a := load(k, aField, 4, inSteps)
	move := func(x bundle) bundle { // A·x
		return f.do(mulAdd, f.derive(mul, bundle{a[0], a[2]}, x[:1]), bundle{a[1], a[3]}, x[1:])
	}

	before := load(k, pField, 3, inCell)
	left, right := move(before[:2]), move(before[1:]) // the columns of A·P
	f.free(before)
	p := load(k, qField, 3, inSteps)
	f.do(mulAdd, p, bundle{left[0], left[1], left[1]}, bundle{a[0], a[0], a[2]})
	f.do(mulAdd, p, bundle{right[0], right[1], right[1]}, bundle{a[1], a[1], a[3]})
	f.free(append(left, right...))

	noise := load(k, noiseField, 1, inSteps)
	precision := f.derive(add, p[:1], noise)
	store(k, precisionField, inSteps, f.do(div, precision, constant(1), precision))
	gain := f.derive(mul, p[:2], precision)
	f.do(mulSub, p[2:], gain[1:], p[1:2])
	f.do(mul, p[:2], gain, noise)
	store(k, pField, inCell, p)
	f.free(p)

	target := f.pointer("targets")
	f.loop(f.word(f.lengthOf("targets")), 1, func() {
		mean := move(load(target, meanField, 2, inCell))
		innovation := f.apply(sub, load(target, yField, 1, inSteps), mean[:1])
		store(target, innovationField, inSteps, innovation)
		store(target, meanField, inCell, f.do(mulAdd, mean, gain, innovation))
		f.advance(targetFields*valueBytes, target)
	})
	f.advance(f.vectorBytes(), inSteps)
	f.branch(inSteps, below, lineValues*cellLines*lineBytes, next)
}

func largest(f *function) {
	dst := f.pointer("most").at(0)
	most := f.loadLines(dst, 1)
	f.elementwise(1, []string{"x"}, func(s []stream) {
		for x := s[0].load(); len(x) > 0; x = x[len(most):] {
			f.apply(maximum, most, x[:len(most)])
		}
	})
	f.storeVectors(dst, most)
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
