package main

var productRoutines = []routine{
	{"product", "c, a, b []float64, rows, lines, depth, cStride, aStride, bStride, bStep, keep int", product},
	{"copyLines", "dst, src []float64, count, dstStride, srcFirst, srcStride int", copyLines},
}

// productRows is simd.ProductRows. Two vectors in each row make 12 sums, which
// is as many as AVX2 has registers for.
const productRows = 6

// product has code of its own for each count of rows, which goes along them
// two vectors at a time or a line, whichever is more.
func product(f *function) {
	c, b, lines := f.pointer("c"), f.pointer("b"), f.word(f.valueOf("lines"))
	done := f.newLabel("done")
	for rows := productRows; rows > 0; rows-- {
		fewer := f.newLabel("fewer")
		f.scope(func() { f.branch(f.word(f.valueOf("rows")), below, rows, fewer) })
		for width := max(1, 2/f.perLine()); width > 0; width-- {
			f.loop(lines, width, func() {
				sums := make([]bundle, rows)
				for i := range sums {
					sums[i] = f.zeros(width * f.perLine())
				}
				f.scope(func() { f.sumProducts(sums, c, b, width) })
				f.scope(func() { f.storeSums(sums, c) })
				f.advance(width*lineBytes, c)
				f.addScaled(b, b, f.stride("bStep"), log2(width))
			})
		}
		f.jump(done)
		f.label(fewer)
	}
	f.label(done)
}

// spaced returns count new pointers, from first on, as far apart as an argument says.
func (f *function) spaced(first gpr, stride string, count int) []gpr {
	pointers := []gpr{f.duplicate(first)}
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
func (f *function) sumProducts(sums []bundle, c, b gpr, width int) {
	f.scope(func() { // the rows of C are far apart, and arrive while the sums form
		for _, row := range f.spaced(c, "cStride", len(sums)) {
			f.prefetch(row.at(width*lineBytes - valueBytes))
		}
	})
	count := f.pointer("a")
	a, lines := f.spaced(count, "aStride", len(sums)), f.spaced(b, "bStep", width)
	stride := f.stride("bStride")
	f.loadWord(count, f.valueOf("depth"))
	for _, unrolled := range []int{4, 1} {
		f.loop(count, unrolled, func() {
			for k := range unrolled {
				var x bundle
				for _, line := range lines {
					x = append(x, f.loadLines(line.at(0), 1)...)
					f.addScaled(line, line, stride, 0)
				}
				for i, sum := range sums {
					f.eachMultiplier(a[i].at(k*valueBytes), valueBytes, 1, func(_ int, factor bundle) {
						f.do(mulAdd, sum, x, factor)
					})
				}
				f.free(x)
			}
			f.advance(unrolled*valueBytes, a...)
		})
	}
}

// storeSums writes each of sums to its row of C, after adding what that holds
// if the argument keep says so.
func (f *function) storeSums(sums []bundle, c gpr) {
	rows, store := f.spaced(c, "cStride", len(sums)), f.newLabel("store")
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
	f.loop(f.word(f.valueOf("count")), 1, func() {
		f.storeVectors(dst.at(0), f.loadLines(src.at(0), 1))
		f.addScaled(dst, dst, dstStride, 0)
		f.addScaled(src, src, srcStride, 0)
	})
}
