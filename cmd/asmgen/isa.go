package main

import (
	"bytes"
	"fmt"
)

// Sizes of the packed layout, in values or bytes.
const (
	lineValues = 8
	valueBytes = 8
	lineBytes  = lineValues * valueBytes
	blockBytes = lineValues * lineBytes
	sliceBytes = 24
)

// A target is a back end.
type target struct {
	name, goarch string
	lanes        int // values in a vector register
	vregs, gprs  int // registers free for use
	tileColumns  int // columns of a tile whose sums fit the registers, 3 vectors high
	lanesAtOnce  int // multipliers that one load can fetch
	tableSize    int // values that lookUp chooses from; 1 if the target has no fast way
	// threeOperand says whether a multiply-add can overwrite a factor, or only the sum.
	threeOperand bool
	newISA       func(*target, *printer) isa
}

func (t *target) vectorBytes() int { return t.lanes * valueBytes }
func (t *target) perLine() int     { return lineValues / t.lanes }

type (
	// A gpr is a general register.
	gpr int

	// A vreg is a vector register. With lane above 0 it stands for its lane
	// lane−1 alone, which only the second factor of a product may do.
	vreg struct{ n, lane int }

	// A mem is an address: an offset from a register, the sum of two registers or,
	// if it has a name, an argument at that offset in the frame.
	mem struct {
		base   gpr
		offset int
		index  *gpr
		name   string
	}
)

func (r gpr) at(offset int) mem { return mem{base: r, offset: offset} }

func (r gpr) indexed(by gpr) mem { return mem{base: r, index: &by} }

// An op is a vector operation: dst = a op b, unless it says otherwise.
type op int

const (
	add op = iota
	sub
	mul
	div
	minimum // NaN if a is
	maximum // NaN if a is
	mulAdd  // dst += a·b
	mulSub  // dst −= a·b
	horner  // dst = dst·a + b; only for a threeOperand target
	sqrt    // dst = √a
	round   // dst = the whole number nearest a
	addBits // as integers
	subBits
	xorBits
	andBits
)

// A condition compares a general register with a number.
type condition int

const (
	equal condition = iota
	below
	atLeast
)

// An isa writes the instructions of a target.
type isa interface {
	loadWord(dst gpr, src mem)
	storeWord(dst mem, src gpr)
	loadSymbol(dst gpr, name string)
	addNumber(dst, src gpr, n int)
	addScaled(dst, base, index gpr, shift int) // dst = base + index<<shift, for shift ≤ 3
	subWord(dst, src gpr)
	shiftWord(dst gpr, left int) // right if negative
	maskWord(dst gpr, mask int)
	branch(r gpr, c condition, n int, label string)
	jump(label string)
	prefetch(src mem)
	ret()

	load(dst vreg, src mem)
	store(dst mem, src vreg)
	storeFirst(dst mem, src vreg)
	splat(dst vreg, src mem)
	// multipliers loads up to lanesAtOnce values, and returns how to name each
	// as the second factor of a product.
	multipliers(dst vreg, src mem, count int) []vreg
	op(o op, dst, a, b vreg)
	// spread sets every lane of dst, which is not src, to one lane of src. The word
	// at index holds the number of that lane.
	spread(dst, src vreg, lane int, index mem)
	shiftBits(dst, src vreg, left int) // right if negative
	// lookUp replaces each lane of v with the value of table that its lowest bits count to.
	lookUp(v vreg, table []vreg)
	// keepAbove zeroes the lanes of dst unless test > limit.
	keepAbove(dst, test, limit, scratch vreg)
	// interleave is one stage of a transposition, from 0 to log₂(lanes) − 1.
	// It deals the elements (stage 0) or pairs of elements (later) of a and b
	// out to even and odd. Only odd may be one of the sources.
	interleave(even, odd, a, b vreg, stage int)
}

type printer struct{ bytes.Buffer }

func (p *printer) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }
func (p *printer) instf(format string, args ...any) { p.linef("\t"+format, args...) }

// address formats m for Go's assembler, given the name of its base.
func (m mem) address(base string) string {
	if m.name != "" {
		return fmt.Sprintf("%s+%d(FP)", m.name, m.offset)
	}
	return fmt.Sprintf("%d(%s)", m.offset, base)
}
