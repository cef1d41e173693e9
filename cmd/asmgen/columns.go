package main

import "slices"

const columnParams = "x, y []float64, l [][]float64, n, xStride, yStride int"

var columnRoutines = []routine{
	{"substitute", columnParams, substitute},
	{"mulColumns", columnParams, mulColumns},
	{"substituteBack", columnParams, substituteBack},
}

// twoLines points at the same row of the arguments x and y.
type twoLines struct {
	f           *function
	at, strides [2]gpr
}

func (f *function) twoLines() twoLines {
	return twoLines{f, [2]gpr{f.pointer("x"), f.pointer("y")}, [2]gpr{f.stride("xStride"), f.stride("yStride")}}
}

// fork returns a pair that goes along the rows on its own.
func (t twoLines) fork() twoLines {
	t.at = [2]gpr{t.f.duplicate(t.at[0]), t.f.duplicate(t.at[1])}
	return t
}

func (t twoLines) load() bundle {
	return slices.Concat(t.f.loadLines(t.at[0].at(0), 1), t.f.loadLines(t.at[1].at(0), 1))
}

func (t twoLines) store(b bundle) {
	t.f.storeVectors(t.at[0].at(0), b[:len(b)/2])
	t.f.storeVectors(t.at[1].at(0), b[len(b)/2:])
}

func (t twoLines) down() {
	for i, p := range t.at {
		t.f.addScaled(p, p, t.strides[i], 0)
	}
}

func (t twoLines) up() {
	for i, p := range t.at {
		t.f.subWord(p, t.strides[i])
	}
}

// sum returns a new bundle with so many rows, each times its element of a row of L,
// added up. It moves past those rows.
func (t twoLines) sum(element, count gpr) bundle {
	sum := t.f.zeros(2 * t.f.perLine())
	t.f.loop(t.f.duplicate(count), 1, func() {
		t.f.do(mulAdd, sum, t.load(), element.at(0))
		t.f.advance(lineBytes, element)
		t.down()
	})
	return sum
}

// factorRow returns a new pointer to the start of row i of the argument l, and a new
// bundle with the reciprocal of its pivot.
func (f *function) factorRow(i gpr) (row gpr, reciprocal bundle) {
	row, reciprocal = f.duplicate(i), f.newBundle(1)
	f.scope(func() {
		panel, word := f.duplicate(i), f.newGpr()
		f.shiftWord(panel, -log2(lineValues))
		f.addScaled(word, panel, panel, 1) // a slice is three words
		f.addScaled(word, f.pointer("l"), word, log2(valueBytes))
		f.loadWord(word, word.at(0))
		f.maskWord(row, lineValues-1)
		f.addScaled(row, word, row, log2(valueBytes))
		f.shiftWord(panel, log2(blockBytes))
		f.addScaled(panel, panel, row, 0)
		f.splat(reciprocal[0], panel.at(blockBytes))
	})
	return row, reciprocal
}

// substitute gathers into each row the products of the rows above it.
func substitute(f *function) {
	first, i := f.twoLines(), f.newGpr()
	f.subWord(i, i)
	f.loop(f.word(f.valueOf("n")), 1, func() {
		element, reciprocal := f.factorRow(i)
		row := first.fork()
		sum := row.sum(element, i)
		row.store(f.apply(mul, f.apply(sub, row.load(), sum), reciprocal))
		f.advance(1, i)
	})
}

// mulColumns goes from the last row up, since no row needs those below it.
func mulColumns(f *function) {
	first, count := f.twoLines(), f.word(f.valueOf("n"))
	f.loop(count, 1, func() {
		i := f.newGpr()
		f.addNumber(i, count, -1)
		element, _ := f.factorRow(i)
		row := first.fork()
		sum := row.sum(element, count)
		row.up()
		row.store(sum)
	})
}

// substituteBack takes the products of each row from the rows above it, so that it
// too reads L along its rows.
func substituteBack(f *function) {
	row, count := f.twoLines(), f.word(f.valueOf("n"))
	for i, name := range []string{"x", "y"} {
		f.scope(func() { f.addScaled(row.at[i], row.at[i], f.word(f.lengthOf(name)), log2(valueBytes)) })
		f.advance(-lineBytes, row.at[i])
	}
	f.loop(count, 1, func() {
		i := f.newGpr()
		f.addNumber(i, count, -1)
		element, reciprocal := f.factorRow(i)
		f.scope(func() {
			offset := f.duplicate(i)
			f.shiftWord(offset, log2(lineBytes))
			f.addScaled(element, element, offset, 0)
		})
		solved := f.apply(mul, row.load(), reciprocal)
		row.store(solved)
		row.up()
		above := row.fork()
		f.loop(i, 1, func() {
			f.advance(-lineBytes, element)
			above.store(f.do(mulSub, above.load(), solved, element.at(0)))
			above.up()
		})
	})
}
