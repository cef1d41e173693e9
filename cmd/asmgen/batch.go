package main

import "slices"

var batchRoutines = []routine{
	{"batchFactor", "l, rows []float64, first, height int, grain float64", batchFactor},
	{"batchSolve", "x, l []float64", batchSolve},
	{"batchSolveBack", "x, l []float64", batchSolveBack},
}

// batchRows is the most rows of a batch that one call factorises.
const batchRows = 4

// batchFactor is described once for each height.
func batchFactor(f *function) {
	for height := batchRows; height > 1; height-- {
		lower := f.newLabel("lower")
		f.scope(func() { f.branch(f.word(f.valueOf("height")), below, height, lower) })
		f.scope(func() { factorRows(f, height) })
		f.ret()
		f.label(lower)
	}
	factorRows(f, 1)
}

// factorRows goes from left to right in tiles whose sums fill half the registers.
func factorRows(f *function, height int) {
	width := f.vregs / 2 / batchRows
	f.scope(func() {
		above, column := f.pointer("l"), f.newGpr() // the row, and its number, that a tile's first column meets
		f.subWord(column, column)
		next, done := f.newLabel("tile"), f.newLabel("corner")
		f.label(next)
		f.scope(func() {
			left := f.word(f.valueOf("first"))
			f.subWord(left, column)
			f.branch(left, equal, 0, done)
		})
		f.overParts(func(part gpr) {
			rows := f.ownRows(part, height)
			start := f.newGpr()
			f.addScaled(start, above, part, 0)
			solveBatchTile(f, rows, f.rowsFrom(start, f.duplicate(column), width), f.duplicate(column))
		})
		f.scope(func() {
			following := f.rowsFrom(above, f.duplicate(column), width+1)[width]
			f.addNumber(above, following, 0)
		})
		f.advance(width, column)
		f.jump(next)
		f.label(done)
	})
	f.useConstants()
	f.overParts(func(part gpr) { factorBatchCorner(f, f.ownRows(part, height)) })
}

// overParts runs body for each vector of a line, with its offset in bytes.
func (f *function) overParts(body func(part gpr)) {
	f.scope(func() {
		part, next := f.newGpr(), f.newLabel("part")
		f.subWord(part, part)
		f.label(next)
		body(part)
		if f.perLine() > 1 {
			f.advance(f.vectorBytes(), part)
			f.branch(part, below, lineBytes, next)
		}
	})
}

// ownRows returns new pointers to one vector at the start of each row that is
// being factorised.
func (f *function) ownRows(part gpr, height int) []gpr {
	start := f.pointer("rows")
	f.addScaled(start, start, part, 0)
	return f.rowsFrom(start, f.word(f.valueOf("first")), height)
}

// rowsFrom returns start, which points at a row of a batch, and new pointers to
// the rows that follow it. It frees the register that holds the row's number.
func (f *function) rowsFrom(start, number gpr, count int) []gpr {
	f.shiftWord(number, log2(lineBytes))
	rows := []gpr{start}
	for i := 1; i < count; i++ {
		row := f.newGpr()
		f.addScaled(row, rows[i-1], number, 0)
		f.advance(i*lineBytes, row)
		rows = append(rows, row)
	}
	f.usedGprs &^= 1 << number
	return rows
}

// solveBatchTile finishes the elements of rows in the columns that meet the
// finished rows above, which so many columns precede.
func solveBatchTile(f *function, rows, above []gpr, preceding gpr) {
	width := len(above)
	sums := make([]bundle, len(rows))
	for i := range sums {
		sums[i] = f.zeros(width)
	}
	f.loop(preceding, width, func() {
		for k := range width {
			factors := f.loadColumn(above, k)
			for i := range rows {
				f.scope(func() { f.do(mulSub, sums[i], factors, f.loadColumn(rows[i:i+1], k)) })
			}
			f.free(factors)
		}
		f.advance(width*lineBytes, slices.Concat(rows, above)...)
	})
	solved := make([]bundle, width)
	for j := range width {
		for i := range rows {
			solved[j] = append(solved[j], sums[i][j])
		}
		f.scope(func() { f.apply(add, solved[j], f.loadColumn(rows, j)) })
		for k := range j {
			f.scope(func() { f.do(mulSub, solved[j], solved[k], f.loadColumn(above[j:j+1], k)) })
		}
		f.scope(func() { f.apply(mul, solved[j], f.loadColumn(above[j:j+1], j)) })
	}
	for j, column := range solved {
		f.storeColumn(rows, j, f.roundToGrain(column))
	}
}

// factorBatchCorner finishes the triangle that rows have on the diagonal.
func factorBatchCorner(f *function, rows []gpr) {
	columns := make([]bundle, len(rows)) // each from the diagonal down
	for j := range columns {
		columns[j] = f.zeros(len(rows) - j)
	}
	// eliminate takes the products of a column, as long as the first of later, from those.
	eliminate := func(later []bundle, column bundle) {
		for j, sums := range later {
			f.do(mulSub, sums, column[j:], column[j:j+1])
		}
	}
	const unrolled = 2
	f.loop(f.word(f.valueOf("first")), unrolled, func() {
		for k := range unrolled {
			f.scope(func() { eliminate(columns, f.loadColumn(rows, k)) })
		}
		f.advance(unrolled*lineBytes, rows...)
	})
	for j, column := range columns {
		f.scope(func() { f.apply(add, column, f.loadColumn(rows[j:], j)) })
	}
	for j, column := range columns {
		pivot, under := column[:1], column[1:]
		f.do(div, pivot, constant(1), f.apply(sqrt, pivot, pivot))
		if len(under) > 0 {
			eliminate(columns[j+1:], f.apply(mul, under, pivot))
			f.roundToGrain(under)
		}
		f.storeColumn(rows[j:], j, column)
	}
}

func batchSolve(f *function) {
	l, done := f.pointer("l"), f.newGpr()
	f.subWord(done, done)
	f.loop(f.word(f.lengthOf("x")), lineValues, func() {
		x, count, sums := f.pointer("x"), f.duplicate(done), f.zeros(2*f.perLine())
		for lines := 2; lines > 0; lines-- {
			f.loop(count, lines, func() {
				f.do(mulAdd, sums[:lines*f.perLine()], f.loadLines(l.at(0), lines), f.loadLines(x.at(0), lines))
				f.advance(lines*lineBytes, l, x)
			})
		}
		rest := f.apply(sub, f.loadLines(x.at(0), 1), f.fold(sums, f.perLine()))
		f.storeVectors(x.at(0), f.apply(mul, rest, f.loadLines(l.at(0), 1)))
		f.advance(lineBytes, l)
		f.advance(1, done)
	})
}

// batchSolveBack walks through the factor from its end.
func batchSolveBack(f *function) {
	l, left := f.pointer("l"), f.word(f.lengthOf("x"))
	f.addScaled(l, l, f.word(f.lengthOf("l")), log2(valueBytes))
	f.loop(left, lineValues, func() {
		x, count := f.pointer("x"), f.duplicate(left)
		f.addScaled(x, x, count, log2(valueBytes))
		f.advance(-lineBytes, l, x)
		f.advance(-lineValues, count)
		solved := f.apply(mul, f.loadLines(x.at(0), 1), f.loadLines(l.at(0), 1))
		f.storeVectors(x.at(0), solved)
		for lines := 2; lines > 0; lines-- {
			f.loop(count, lines*lineValues, func() {
				f.advance(-lines*lineBytes, l, x)
				f.storeVectors(x.at(0), f.do(mulSub, f.loadLines(x.at(0), lines), f.loadLines(l.at(0), lines), solved))
			})
		}
	})
}
