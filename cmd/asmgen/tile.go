package main

import "slices"

var tileRoutines = []routine{
	{
		"tile", "c [][]float64, at int, a [][]float64, from int, b, diagonal, ahead []float64, rows, columns int, grain float64",
		func(f *function) { tile(f, false) },
	},
	{
		"tileBack", "c [][]float64, at int, a [][]float64, from int, b [][]float64, diagonal []float64, rows, columns int",
		func(f *function) { tile(f, true) },
	},
	{"factor", "diagonal, b []float64, rows int, grain float64", factor},
}

// bandPanels is simd.BandPanels.
const bandPanels = 12

// tile cuts the rows into strips one vector high, and takes three strips at a
// time, or two where three would leave one alone. Half a panel, or less, takes a
// strip of padding along.
func tile(f *function, back bool) {
	strip := f.newGpr()
	f.subWord(strip, strip)
	var pace gpr
	if !back {
		pace = f.pace()
	}
	next, done := f.newLabel("next"), f.newLabel("done")
	heights := []int{3, 2}
	if f.perLine() == 1 {
		heights = append(heights, 1)
	}
	labels := map[int]string{}
	for _, height := range heights {
		labels[height] = f.newLabel("strips")
	}

	f.label(next)
	f.scope(func() {
		left := f.word(f.valueOf("rows"))
		f.advance(f.lanes-1, left)
		f.shiftWord(left, -log2(f.lanes))
		f.subWord(left, strip)
		f.branch(left, below, 1, done)
		f.branch(left, equal, 4, labels[2])
		for _, height := range slices.Backward(heights[1:]) {
			f.branch(left, below, height+1, labels[height])
		}
	})
	for _, height := range heights {
		f.label(labels[height])
		f.scope(func() {
			t := piece{function: f, back: back, strip: strip, pace: pace, c: f.strips("c", "at", strip, height)}
			for first := 0; first < lineValues; first += f.tileColumns {
				t.first = first
				if back {
					t.first = lineValues - f.tileColumns - first
				}
				f.scope(t.describe)
			}
		})
		f.advance(height, strip)
		f.jump(next)
	}
	f.label(done)
}

// pace returns a new register with the bytes of ahead that a piece fetches for each
// line of B, so that the pieces of a call together fetch as much as B is long.
func (f *function) pace() gpr {
	paces := make([]uint64, bandPanels+1)
	for panels := 1; panels <= bandPanels; panels++ {
		pieces := (panels*f.perLine() + 2) / 3 * lineValues / f.tileColumns
		paces[panels] = uint64((lineBytes + pieces - 1) / pieces)
	}
	pace, known := f.word(f.lengthOf("c")), f.newLabel("known")
	f.branch(pace, below, bandPanels, known)
	f.subWord(pace, pace)
	f.advance(bandPanels, pace)
	f.label(known)
	f.scope(func() {
		f.useConstants()
		table := f.addConstants(paces)
		f.addScaled(pace, table.base, pace, log2(valueBytes))
		f.loadWord(pace, pace.at(table.offset))
	})
	return pace
}

// strips returns new pointers into count strips of a list of panels, from the
// given strip on, each at the index that an argument holds.
func (f *function) strips(panels, index string, strip gpr, count int) []gpr {
	pointers := make([]gpr, count)
	for i := range pointers {
		p := f.newGpr()
		pointers[i] = p
		f.addNumber(p, strip, i)
		f.scope(func() {
			f.shiftWord(p, -log2(f.perLine()))
			f.addScaled(p, p, p, 1) // a slice is three words
			word := f.pointer(panels)
			f.addScaled(p, word, p, log2(valueBytes))
			f.loadWord(p, p.at(0))
			f.loadWord(word, f.valueOf(index))
			f.addScaled(p, p, word, log2(valueBytes))
			if f.perLine() > 1 {
				f.addNumber(word, strip, i)
				f.maskWord(word, f.perLine()-1)
				f.shiftWord(word, log2(f.vectorBytes()))
				f.addScaled(p, p, word, 0)
			}
		})
	}
	return pointers
}

// A piece is the part of a tile that the registers hold: some strips, and
// tileColumns columns from first on.
type piece struct {
	*function
	back    bool
	strip   gpr
	pace    gpr
	c       []gpr
	first   int
	columns []bundle
}

func (t piece) describe() {
	if t.first > 0 {
		padding := t.newLabel("padding")
		defer t.label(padding)
		t.scope(func() { t.branch(t.word(t.valueOf("columns")), below, t.first+1, padding) })
	}
	for range t.tileColumns {
		t.columns = append(t.columns, t.zeros(len(t.c)))
	}
	t.scope(t.multiply)
	for j, sum := range t.columns {
		column := t.loadColumn(t.c, t.first+j)
		t.do(sub, sum, column, sum)
		t.free(column)
	}
	solved := t.newLabel("solved")
	t.branch(t.word(t.lengthOf("diagonal")), equal, 0, solved)
	t.scope(t.solve)
	t.label(solved)
	for j, column := range t.columns {
		t.storeColumn(t.c, t.first+j, column)
	}
}

// loadColumn returns a new bundle with the vector j lines past each pointer.
func (f *function) loadColumn(pointers []gpr, j int) bundle {
	column := f.newBundle(len(pointers))
	for i, v := range column {
		f.load(v, pointers[i].at(j*lineBytes))
	}
	return column
}

func (f *function) storeColumn(pointers []gpr, j int, column bundle) {
	for i, v := range column {
		f.store(pointers[i].at(j*lineBytes), v)
	}
}

// update adds or subtracts x times the elements of a block that lead from its
// column k to the piece's columns from to to.
func (t piece) update(o op, x bundle, block gpr, k, from, to int) {
	along, across := lineBytes, valueBytes
	if t.back {
		along, across = across, along
	}
	t.eachMultiplier(block.at(k*along+(t.first+from)*across), across, to-from, func(j int, factor bundle) {
		t.do(o, t.columns[from+j], x, factor)
	})
}

// multiply sums A·Bᵀ or A·B.
func (t piece) multiply() {
	a := t.strips("a", "from", t.strip, len(t.c))
	b, count := t.pointer("b"), t.word(t.lengthOf("b"))
	steps := func(block gpr, n int) {
		for k := range n {
			x := t.loadColumn(a, k)
			t.update(mulAdd, x, block, k, 0, t.tileColumns)
			t.free(x)
		}
		t.advance(n*lineBytes, a...)
	}
	if t.back {
		t.loop(count, 1, func() {
			block := t.word(b.at(0))
			t.addScaled(block, block, t.word(t.valueOf("at")), log2(valueBytes))
			for k := range lineValues { // the next tile's block, which no hardware would guess
				t.prefetch(block.at(blockBytes + k*lineBytes))
			}
			steps(block, lineValues)
			t.advance(sliceBytes, b)
		})
		return
	}
	// Each piece leaves its place in ahead in the argument, for the next.
	const unrolled = 4
	ahead := t.pointer("ahead")
	t.loop(count, unrolled*lineValues, func() {
		for range unrolled * t.tileColumns / lineValues { // a piece never has more lines to fetch
			t.prefetch(ahead.at(0))
			t.addScaled(ahead, ahead, t.pace, log2(lineValues/t.tileColumns))
		}
		steps(b, unrolled)
		t.advance(unrolled*lineBytes, b)
	})
	t.storeWord(t.baseOf("ahead"), ahead)
}

// solve substitutes through the diagonal block: first the columns that other
// pieces have solved and stored, then its own.
func (t piece) solve() {
	diagonal := t.pointer("diagonal")
	order := []int{0, 1, 2, 3, 4, 5, 6, 7}
	if t.back {
		slices.Reverse(order)
	}
	own := false
	for _, k := range order {
		j := k - t.first
		if j < 0 || j >= t.tileColumns {
			if !own {
				x := t.loadColumn(t.c, k)
				t.update(mulSub, x, diagonal, k, 0, t.tileColumns)
				t.free(x)
			}
			continue
		}
		own = true
		x := t.apply(mul, t.columns[j], diagonal.at(blockBytes+k*valueBytes))
		if t.back {
			t.update(mulSub, x, diagonal, k, 0, j)
		} else {
			t.update(mulSub, x, diagonal, k, j+1, t.tileColumns)
		}
	}
	if !t.back {
		t.roundToGrain(slices.Concat(t.columns...))
	}
}

func (f *function) roundToGrain(b bundle) bundle {
	grain := f.valueOf("grain").registers(f)
	defer f.free(grain)
	return f.apply(sub, f.apply(add, b, grain), grain)
}

// A corner is a diagonal block in registers: for each column, the vectors that
// reach its diagonal.
type corner struct {
	*function
	block   gpr
	columns [lineValues]bundle
}

func factor(f *function) {
	c := corner{function: f, block: f.pointer("diagonal")}
	f.useConstants()
	for j := range c.columns {
		c.columns[j] = f.zeros(f.perLine() - j/f.lanes)
	}
	f.scope(c.subtractSquare)
	f.scope(c.eliminate)
}

// place returns where the vectors of column j lie.
func (c corner) place(j int) mem { return c.block.at(j*lineBytes + j/c.lanes*c.vectorBytes()) }

// subtractSquare loads the block less B·Bᵀ.
func (c corner) subtractSquare() {
	const unrolled = 2
	b := c.pointer("b")
	c.loop(c.word(c.lengthOf("b")), unrolled*lineValues, func() {
		for k := range unrolled {
			x := c.loadLines(b.at(k*lineBytes), 1)
			c.eachMultiplier(b.at(k*lineBytes), valueBytes, lineValues, func(j int, factor bundle) {
				c.do(mulAdd, c.columns[j], x[j/c.lanes:], factor)
			})
			c.free(x)
		}
		c.advance(unrolled*lineBytes, b)
	})
	for j, sum := range c.columns {
		c.scope(func() { c.do(sub, sum, c.loadVectors(c.place(j), len(sum)), sum) })
	}
}

// eliminate works with unscaled columns, which keeps square roots off the chain from
// one pivot to the next. The multipliers, which are off that chain too, come by way of memory.
func (c corner) eliminate() {
	reciprocals, masks := c.block.at(blockBytes), c.masks()
	rows, padding := c.word(c.valueOf("rows")), c.newLabel("padding")
	c.scope(func() { c.storeVectors(reciprocals, c.repeat(constant(1), c.perLine())) })
	for j, column := range c.columns {
		c.branch(rows, below, j+1, padding)
		c.scope(func() {
			c.storeVectors(c.place(j), column)
			element := func(i int) mem { return c.block.at(j*lineBytes + i*valueBytes) }
			pivot := c.newBundle(1)
			c.spread(pivot[0], column[0], j%c.lanes, pattern(j%c.lanes).place(c.function))
			c.apply(div, column, pivot)
			for later := j + 1; later < lineValues; later++ {
				c.do(mulSub, c.columns[later], column[later/c.lanes-j/c.lanes:], element(later))
			}
			root := c.apply(sqrt, pivot, pivot)
			c.roundToGrain(c.apply(mul, column, root))
			c.apply(andBits, column[:1], c.loadVectors(masks.plus(lineBytes-j%c.lanes*valueBytes), 1))
			above := slices.Repeat(c.zeros(1), j/c.lanes)
			c.storeVectors(c.block.at(j*lineBytes), append(above, column...))
			c.storeFirst(reciprocals.plus(j*valueBytes), c.do(div, root, constant(1), root)[0])
		})
	}
	c.label(padding)
}
