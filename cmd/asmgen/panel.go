package main

var panelRoutines = []routine{
	{"mulVec", "y, panel, x []float64", mulVec},
	{"mulVecBack", "x, panel, y []float64", mulVecBack},
	{"rotate", "panel, v, cos, sin []float64", rotate},
	{"transpose", "dst, src []float64, blocks, dstStride, dstStep, srcStride, srcStep int", transpose},
}

func mulVec(f *function) {
	sums := f.zeros(chains * f.perLine())
	step := func(block, x gpr) {
		f.eachMultiplier(x.at(0), valueBytes, lineValues, func(k int, factor bundle) {
			column := f.loadLines(block.at(k*lineBytes), 1)
			f.do(mulAdd, sums[k%chains*f.perLine():][:f.perLine()], column, factor)
			f.free(column)
		})
		f.advance(blockBytes, block)
		f.advance(lineBytes, x)
	}
	// The two halves of the panel go side by side, since memory serves two streams faster than one.
	panel, x, count := f.pointer("panel"), f.pointer("x"), f.word(f.lengthOf("x"))
	secondPanel, secondX := f.duplicate(count), f.newGpr()
	f.shiftWord(secondPanel, -log2(2*lineValues))
	f.shiftWord(secondPanel, log2(lineBytes))
	f.addScaled(secondX, x, secondPanel, 0)
	f.addScaled(secondPanel, panel, secondPanel, log2(lineValues))
	f.loop(count, 2*lineValues, func() {
		step(panel, x)
		step(secondPanel, secondX)
	})
	f.loop(count, lineValues, func() { step(secondPanel, secondX) })
	f.addToLine(f.pointer("y").at(0), sums)
}

func mulVecBack(f *function) {
	y := f.loadLines(f.pointer("y").at(0), 1)
	block, x := f.pointer("panel"), f.pointer("x")
	f.loop(f.word(f.lengthOf("x")), lineValues, func() {
		for part := range f.perLine() {
			f.scope(func() {
				products := f.newBundle(f.lanes)
				for i := range products {
					column := f.loadLines(block.at((part*f.lanes+i)*lineBytes), 1)
					f.op(mul, products[i], column[0], y[0])
					for s := 1; s < len(y); s++ {
						f.op(mulAdd, products[i], column[s], y[s])
					}
					f.free(column)
				}
				at := x.at(part * f.vectorBytes())
				f.storeVectors(at, f.apply(sub, f.loadVectors(at, 1), f.totals(products)))
			})
		}
		f.advance(blockBytes, block)
		f.advance(lineBytes, x)
	})
}

func rotate(f *function) {
	panel, line, cosines, sines := f.pointer("panel"), f.pointer("v"), f.pointer("cos"), f.pointer("sin")
	v := f.loadLines(line.at(0), 1)
	f.loop(f.word(f.lengthOf("cos")), 1, func() {
		cos, sin := cosines.at(0).registers(f), sines.at(0).registers(f)
		column := f.loadLines(panel.at(0), 1)
		f.storeVectors(panel.at(0), f.do(mulAdd, f.derive(mul, column, cos), v, sin))
		f.apply(sub, f.apply(mul, v, cos), f.apply(mul, column, sin))
		f.advance(lineBytes, panel)
		f.advance(valueBytes, cosines, sines)
	})
	f.storeVectors(line.at(0), v)
}

// transpose moves a block as squares of one vector's width.
func transpose(f *function) {
	dst, dstStride, dstStep := f.pointer("dst"), f.stride("dstStride"), f.stride("dstStep")
	src, srcStride, srcStep := f.pointer("src"), f.stride("srcStride"), f.stride("srcStep")
	f.loop(f.word(f.valueOf("blocks")), 1, func() {
		from, to := f.newGpr(), f.newGpr()
		for down := range f.perLine() {
			f.addNumber(to, dst, down*f.vectorBytes())
			for across := range f.perLine() {
				f.addNumber(from, src, across*f.vectorBytes())
				for range down {
					f.addScaled(from, from, srcStride, log2(f.lanes))
				}
				square := f.newBundle(f.lanes)
				for _, v := range square {
					f.load(v, from.at(0))
					f.addScaled(from, from, srcStride, 0)
				}
				f.transpose(square)
				for _, v := range square {
					f.store(to.at(0), v)
					f.addScaled(to, to, dstStride, 0)
				}
				f.free(square)
			}
		}
		f.addScaled(dst, dst, dstStep, 0)
		f.addScaled(src, src, srcStep, 0)
	})
}
