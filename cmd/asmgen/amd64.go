package main

import "fmt"

// avx512 uses nothing beyond AVX-512F.
var avx512 = &target{
	name: "avx512", goarch: "amd64", lanes: 8, vregs: 32, gprs: len(x86Registers),
	tileColumns: 8, lanesAtOnce: 1, tableSize: 16, threeOperand: true, newISA: newX86,
}

// avx2 must avoid all that the assembler would silently encode as AVX-512, such
// as the registers from Y16 up.
var avx2 = &target{
	name: "avx2", goarch: "amd64", lanes: 4, vregs: 16, gprs: len(x86Registers),
	tileColumns: 4, lanesAtOnce: 1, tableSize: 2, threeOperand: true, newISA: newX86,
}

// x86Registers leaves out BP, which profilers follow, and R15, which the
// dynamic linker uses. The ABI0 wrapper restores R14.
var x86Registers = []string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}

type x86 struct {
	*printer
	wide bool // AVX-512
}

func newX86(t *target, p *printer) isa { return x86{p, t.lanes == 8} }

// either picks the spelling of AVX-512 or of AVX2.
func (x x86) either(wide, narrow string) string {
	if x.wide {
		return wide
	}
	return narrow
}

func (x x86) r(r gpr) string  { return x86Registers[r] }
func (x x86) v(v vreg) string { return fmt.Sprint(x.either("Z", "Y"), v.n) }

func (x x86) m(m mem) string {
	if m.index != nil {
		return fmt.Sprintf("(%s)(%s*1)", x.r(m.base), x.r(*m.index))
	}
	return m.address(x.r(m.base))
}

func (x x86) loadWord(dst gpr, src mem)       { x.instf("MOVQ %s, %s", x.m(src), x.r(dst)) }
func (x x86) storeWord(dst mem, src gpr)      { x.instf("MOVQ %s, %s", x.r(src), x.m(dst)) }
func (x x86) loadSymbol(dst gpr, name string) { x.instf("LEAQ %s(SB), %s", name, x.r(dst)) }
func (x x86) addNumber(dst, src gpr, n int)   { x.instf("LEAQ %d(%s), %s", n, x.r(src), x.r(dst)) }
func (x x86) subWord(dst, src gpr)            { x.instf("SUBQ %s, %s", x.r(src), x.r(dst)) }
func (x x86) maskWord(dst gpr, mask int)      { x.instf("ANDQ $%d, %s", mask, x.r(dst)) }
func (x x86) jump(label string)               { x.instf("JMP %s", label) }
func (x x86) prefetch(src mem)                { x.instf("PREFETCHT1 %s", x.m(src)) }

func (x x86) addScaled(dst, base, index gpr, shift int) {
	x.instf("LEAQ (%s)(%s*%d), %s", x.r(base), x.r(index), 1<<shift, x.r(dst))
}

func (x x86) shiftWord(dst gpr, left int) {
	if left > 0 {
		x.instf("SHLQ $%d, %s", left, x.r(dst))
	} else if left < 0 {
		x.instf("SHRQ $%d, %s", -left, x.r(dst))
	}
}

func (x x86) branch(r gpr, c condition, n int, label string) {
	x.instf("CMPQ %s, $%d", x.r(r), n)
	x.instf("%s %s", [...]string{equal: "JEQ", below: "JLT", atLeast: "JGE"}[c], label)
}

func (x x86) ret() {
	x.instf("VZEROUPPER")
	x.instf("RET")
}

func (x x86) load(dst vreg, src mem)       { x.instf("VMOVUPD %s, %s", x.m(src), x.v(dst)) }
func (x x86) store(dst mem, src vreg)      { x.instf("VMOVUPD %s, %s", x.v(src), x.m(dst)) }
func (x x86) storeFirst(dst mem, src vreg) { x.instf("VMOVSD X%d, %s", src.n, x.m(dst)) }
func (x x86) splat(dst vreg, src mem)      { x.instf("VBROADCASTSD %s, %s", x.m(src), x.v(dst)) }

func (x x86) multipliers(dst vreg, src mem, _ int) []vreg {
	x.splat(dst, src)
	return []vreg{dst}
}

func (x x86) op(o op, dst, a, b vreg) {
	switch o {
	case sqrt:
		x.instf("VSQRTPD %s, %s", x.v(a), x.v(dst))
		return
	case round:
		x.instf("%s $8, %s, %s", x.either("VRNDSCALEPD", "VROUNDPD"), x.v(a), x.v(dst))
		return
	case minimum, maximum:
		a, b = b, a // beside a NaN, these give their second source
	}
	name := [...]string{
		add: "VADDPD", sub: "VSUBPD", mul: "VMULPD", div: "VDIVPD", minimum: "VMINPD", maximum: "VMAXPD",
		mulAdd: "VFMADD231PD", mulSub: "VFNMADD231PD", horner: "VFMADD213PD",
		addBits: "VPADDQ", subBits: "VPSUBQ", xorBits: x.either("VPXORQ", "VPXOR"), andBits: x.either("VPANDQ", "VPAND"),
	}[o]
	x.instf("%s %s, %s, %s", name, x.v(b), x.v(a), x.v(dst))
}

func (x x86) spread(dst, src vreg, lane int, index mem) {
	if x.wide {
		x.splat(dst, index)
		x.instf("VPERMPD %s, %s, %[2]s", x.v(src), x.v(dst))
	} else {
		x.instf("VPERMPD $%#x, %s, %s", 0x55*lane, x.v(src), x.v(dst))
	}
}

func (x x86) shiftBits(dst, src vreg, left int) {
	if left > 0 {
		x.instf("VPSLLQ $%d, %s, %s", left, x.v(src), x.v(dst))
	} else {
		x.instf("VPSRLQ $%d, %s, %s", -left, x.v(src), x.v(dst))
	}
}

func (x x86) lookUp(v vreg, table []vreg) {
	if x.wide {
		x.instf("VPERMI2PD %s, %s, %s", x.v(table[1]), x.v(table[0]), x.v(v))
		return
	}
	x.op(addBits, v, v, v) // the instruction goes by the second lowest bit
	x.instf("VPERMILPD %s, %s, %[1]s", x.v(v), x.v(table[0]))
}

func (x x86) keepAbove(dst, test, limit, scratch vreg) {
	const greater = 0x1e
	x.instf("VCMPPD $%#x, %s, %s, %s", greater, x.v(limit), x.v(test), x.either("K1", x.v(scratch)))
	if x.wide {
		x.instf("VMOVAPD.Z %s, K1, %[1]s", x.v(dst))
	} else {
		x.instf("VANDPD %s, %s, %[2]s", x.v(scratch), x.v(dst))
	}
}

func (x x86) interleave(even, odd, a, b vreg, stage int) {
	first, second := "VUNPCKLPD", "VUNPCKHPD"
	if stage > 0 {
		first = x.either("VSHUFF64X2 $0x88,", "VPERM2F128 $0x20,")
		second = x.either("VSHUFF64X2 $0xdd,", "VPERM2F128 $0x31,")
	}
	x.instf("%s %s, %s, %s", first, x.v(b), x.v(a), x.v(even))
	x.instf("%s %s, %s, %s", second, x.v(b), x.v(a), x.v(odd))
}
