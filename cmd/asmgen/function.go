package main

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// A function is one routine being written for one target. It hands out the
// registers, and knows where the arguments lie.
type function struct {
	*target
	isa
	out       *printer
	args      map[string]int // offsets in the frame
	usedVregs uint64
	usedGprs  uint64
	labels    int
	chains    int // in its loops over lines

	constants *[]uint64 // of the whole file
	table     gpr       // points at them, after useConstants
}

const constantsSymbol = "constants<>"

// assemble returns the assembly file of a target.
func assemble(t *target) []byte {
	var out printer
	var constants []uint64
	out.linef("%s//go:build !purego\n\n#include \"textflag.h\"", generated)
	for _, r := range routines() {
		f := &function{target: t, isa: t.newISA(t, &out), out: &out, args: map[string]int{}, constants: &constants, chains: chains}
		size := 0
		for _, p := range parseParams(r.params) {
			f.args[p.name] = size
			size += p.bytes
		}
		out.linef("\n// func %s(%s)", t.symbol(r), r.params)
		out.linef("TEXT ·%s(SB), NOSPLIT, $0-%d", t.symbol(r), size)
		r.describe(f)
		f.ret()
	}
	out.linef("")
	for i, c := range constants {
		out.linef("DATA %s+%d(SB)/8, $%#016x", constantsSymbol, valueBytes*i, c)
	}
	out.linef("GLOBL %s(SB), RODATA|NOPTR, $%d", constantsSymbol, valueBytes*len(constants))
	return out.Bytes()
}

func (t *target) symbol(r routine) string { return r.name + strings.ToUpper(t.name) }

type param struct {
	name  string
	bytes int
}

func parseParams(list string) []param {
	var params []param
	size := 0
	for _, field := range slices.Backward(strings.Split(list, ", ")) {
		name, kind, typed := strings.Cut(field, " ")
		if strings.HasPrefix(kind, "[]") {
			size = sliceBytes
		} else if typed {
			size = valueBytes
		}
		params = append(params, param{name, size})
	}
	slices.Reverse(params)
	return params
}

// arg returns the place of an argument or, with a suffix, of a slice's word.
func (f *function) arg(name, suffix string, offset int) mem {
	at, ok := f.args[name]
	if !ok {
		panic("no argument " + name)
	}
	return mem{name: name + suffix, offset: at + offset}
}

func (f *function) valueOf(name string) mem  { return f.arg(name, "", 0) }
func (f *function) baseOf(name string) mem   { return f.arg(name, "_base", 0) }
func (f *function) lengthOf(name string) mem { return f.arg(name, "_len", valueBytes) }

// word returns a new register that holds the word at src.
func (f *function) word(src mem) gpr {
	r := f.newGpr()
	f.loadWord(r, src)
	return r
}

// pointer returns a new register that points at a slice's first element.
func (f *function) pointer(name string) gpr { return f.word(f.baseOf(name)) }

// stride returns a new register with an argument that counts values, in bytes.
func (f *function) stride(name string) gpr {
	r := f.word(f.valueOf(name))
	f.shiftWord(r, log2(valueBytes))
	return r
}

// duplicate returns a new register with the value of r.
func (f *function) duplicate(r gpr) gpr {
	dup := f.newGpr()
	f.addNumber(dup, r, 0)
	return dup
}

func (f *function) advance(bytes int, pointers ...gpr) {
	for _, p := range pointers {
		f.addNumber(p, p, bytes)
	}
}

func (f *function) newGpr() gpr   { return gpr(take(&f.usedGprs, f.gprs)) }
func (f *function) newVreg() vreg { return vreg{n: take(&f.usedVregs, f.vregs)} }

func take(used *uint64, limit int) int {
	n := bits.TrailingZeros64(^*used)
	if n >= limit {
		panic("out of registers")
	}
	*used |= 1 << n
	return n
}

// scope frees the registers that body takes.
func (f *function) scope(body func()) {
	vregs, gprs := f.usedVregs, f.usedGprs
	body()
	f.usedVregs, f.usedGprs = vregs, gprs
}

func (f *function) newLabel(name string) string {
	f.labels++
	return fmt.Sprint(name, f.labels)
}

func (f *function) label(name string) { f.out.linef("%s:", name) }

// loop runs body, and takes step off count, for as long as count has that much.
func (f *function) loop(count gpr, step int, body func()) {
	top, end := f.newLabel("loop"), f.newLabel("end")
	f.branch(count, below, step, end)
	f.label(top)
	f.scope(body)
	f.addNumber(count, count, -step)
	f.branch(count, atLeast, step, top)
	f.label(end)
}

// chains is how many vectors go through a chain of operations side by side, to
// hide its latency.
const chains = 4

// overLines loops over the lines of a slice. It gives body as many at a time as
// make up the chains and leave room for live bundles.
func (f *function) overLines(slice string, live int, body func(lines int)) {
	const temporaries = 2
	count := f.word(f.lengthOf(slice))
	if lines := 1 << log2(max(1, min(f.chains, (f.vregs-temporaries)/live)/f.perLine())); lines > 1 {
		f.loop(count, lines*lineValues, func() { body(lines) })
	}
	f.loop(count, lineValues, func() { body(1) })
}

func log2(n int) int { return bits.Len(uint(n)) - 1 }
