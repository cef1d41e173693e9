package main

var productRoutines = []routine{
	{"product", "c, a, b []float64, rows, lines, depth, cStride, aStride, aStep, bStride, bStep, overlap, keep int", product},
	{"copyLines", "dst, src []float64, count, dstStride, srcFirst, srcStride, zeros int", copyLines},
	{"dots", "sums, rows, x []float64, stride int", dots},
}

// productRows is simd.ProductRows. Two vectors in each row make 12 sums, which
// is as many as AVX2 has registers for.
const productRows = 6

// productWidth returns the most lines that go side by side in so many rows: two
// vectors or a line, whichever is more.
func (f *function) productWidth(rows int) int {
	if f.perLine() == 1 && rows == lineValues/2 {
		return 4 // packed operands go by half panels, whose 8 sums would wait for each other
	}
	return max(1, 2/f.perLine())
}

// product has code of its own for each count of rows. For want of registers, it
// keeps its places in C and B in their arguments.
func product(f *function) {
	lines := f.word(f.valueOf("lines"))
	again, last, done := f.newLabel("again"), f.newLabel("last"), f.newLabel("done")
	f.label(again)
	for rows := productRows; rows > 0; rows-- {
		fewer := f.newLabel("fewer")
		f.scope(func() { f.branch(f.word(f.valueOf("rows")), below, rows, fewer) })
		for width := f.productWidth(rows); width > 0; width-- {
			f.loop(lines, width, func() {
				sums := make([]bundle, rows)
				for i := range sums {
					sums[i] = f.zeros(width * f.perLine())
				}
				f.scope(func() { f.sumProducts(sums, width) })
				f.scope(func() { f.storeSums(sums) })
				c, b := f.pointer("c"), f.pointer("b")
				f.advance(width*lineBytes, c)
				step := f.stride("bStep")
				for range width {
					f.addScaled(b, b, step, 0)
				}
				f.storeWord(f.baseOf("c"), c)
				f.storeWord(f.baseOf("b"), b)
			})
		}
		f.jump(last)
		f.label(fewer)
	}
	f.label(last)
	overlap := f.stride("overlap")
	f.branch(overlap, equal, 0, done)
	for _, name := range []string{"c", "b"} {
		place := f.pointer(name)
		f.subWord(place, overlap)
		f.storeWord(f.baseOf(name), place)
	}
	f.storeWord(f.valueOf("overlap"), lines) // which has come down to 0
	f.advance(1, lines)
	f.jump(again)
	f.label(done)
}

// spaced returns count pointers, first and then new ones, as far apart as an argument says.
func (f *function) spaced(first gpr, stride string, count int) []gpr {
	pointers := []gpr{first}
	if count == 1 {
		return pointers
	}
	for range count - 1 {
		pointers = append(pointers, f.newGpr())
	}
	f.scope(func() {
		step := f.stride(stride)
		for i, p := range pointers[1:] {
			f.addScaled(p, pointers[i], step, 0)
		}
	})
	return pointers
}

// sumProducts adds to each of sums its row of A times so many lines of B.
func (f *function) sumProducts(sums []bundle, width int) {
	f.scope(func() { // the rows of C are far apart, and arrive while the sums form
		for _, row := range f.spaced(f.pointer("c"), "cStride", len(sums)) {
			for line := range width {
				f.prefetch(row.at((line+1)*lineBytes - valueBytes))
			}
		}
	})
	a, lines := f.spaced(f.pointer("a"), "aStride", len(sums)), f.spaced(f.pointer("b"), "bStep", width)
	column, step, stride, count := f.newGpr(), f.stride("aStep"), f.stride("bStride"), f.word(f.valueOf("depth"))
	f.subWord(column, column)
	for _, unrolled := range []int{4, 1} {
		f.loop(count, unrolled, func() {
			for range unrolled {
				var x bundle
				for _, line := range lines {
					x = append(x, f.loadLines(line.at(0), 1)...)
					f.addScaled(line, line, stride, 0)
				}
				for i, sum := range sums {
					f.scope(func() { f.do(mulAdd, sum, x, bundle(f.multipliers(f.newVreg(), a[i].indexed(column), 1))) })
				}
				f.free(x)
				f.addScaled(column, column, step, 0)
			}
		})
	}
}

// storeSums writes each of sums to its row of C, after adding what that holds
// if the argument keep says so.
func (f *function) storeSums(sums []bundle) {
	rows, store := f.spaced(f.pointer("c"), "cStride", len(sums)), f.newLabel("store")
	f.branch(f.word(f.valueOf("keep")), equal, 0, store)
	for i, sum := range sums {
		f.scope(func() { f.apply(add, sum, f.loadVectors(rows[i].at(0), len(sum))) })
	}
	f.label(store)
	for i, sum := range sums {
		f.storeVectors(rows[i].at(0), sum)
	}
}

func copyLines(f *function) {
	dst, dstStride := f.pointer("dst"), f.stride("dstStride")
	src, srcStride := f.pointer("src"), f.stride("srcStride")
	f.addScaled(src, src, f.stride("srcFirst"), 0)
	f.useConstants()
	f.addScaled(f.table, f.table, f.stride("zeros"), 0)
	mask := f.loadLines(f.masks().plus(lineBytes), 1)
	f.loop(f.word(f.valueOf("count")), 1, func() {
		f.storeVectors(dst.at(0), f.apply(andBits, f.loadLines(src.at(0), 1), mask))
		f.addScaled(dst, dst, dstStride, 0)
		f.addScaled(src, src, srcStride, 0)
	})
}

// dots takes four rows at a time, which share the loads of x, and then one.
func dots(f *function) {
	out, first, count := f.pointer("sums"), f.pointer("rows"), f.word(f.lengthOf("sums"))
	for _, shape := range []struct{ rows, vectors int }{{4, 2}, {1, chains}} {
		f.loop(count, shape.rows, func() {
			for i, sum := range f.dotRows(f.spaced(f.duplicate(first), "stride", shape.rows), shape.vectors) {
				at := out.at(i * valueBytes)
				f.storeFirst(at, f.apply(add, sum, at)[0])
			}
			f.advance(shape.rows*valueBytes, out)
			f.addScaled(first, first, f.stride("stride"), log2(shape.rows))
		})
	}
}

// dotRows returns, for each row, a new vector with its product with x in every lane.
// It goes along them so many vectors at a time, then a vector, then a value.
func (f *function) dotRows(rows []gpr, vectors int) []bundle {
	x, left := f.pointer("x"), f.word(f.lengthOf("x"))
	sums := make([]bundle, len(rows))
	for i := range sums {
		sums[i] = f.zeros(vectors)
	}
	along := func(values int, load func(gpr) bundle) {
		f.loop(left, values, func() {
			factor := load(x)
			for i, row := range rows {
				f.scope(func() { f.do(mulAdd, sums[i][:len(factor)], factor, load(row)) })
			}
			f.advance(values*valueBytes, x)
			f.advance(values*valueBytes, rows...)
		})
	}
	for _, n := range []int{vectors, 1} {
		along(n*f.lanes, func(p gpr) bundle { return f.loadVectors(p.at(0), n) })
	}
	for i := range sums {
		sums[i] = f.totals(f.fold(sums[i], 1))
	}
	along(1, func(p gpr) bundle { return p.at(0).registers(f) })
	return sums
}
