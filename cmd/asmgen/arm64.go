package main

import "fmt"

// neon has a tile of 6×8 in 24 registers. It multiplies by single lanes, so 7
// loads feed 24 multiply-adds.
var neon = &target{
	name: "neon", goarch: "arm64", lanes: 2, vregs: 32, gprs: 16,
	tileColumns: 8, lanesAtOnce: 2, tableSize: 1,
	newISA: func(_ *target, p *printer) isa { return arm64{p} },
}

type arm64 struct{ *printer }

func (a arm64) m(m mem) string {
	if m.index != nil {
		return fmt.Sprintf("(R%d)(R%d)", m.base, *m.index)
	}
	return m.address(fmt.Sprint("R", int(m.base)))
}

func (a arm64) loadWord(dst gpr, src mem)       { a.instf("MOVD %s, R%d", a.m(src), dst) }
func (a arm64) storeWord(dst mem, src gpr)      { a.instf("MOVD R%d, %s", src, a.m(dst)) }
func (a arm64) loadSymbol(dst gpr, name string) { a.instf("MOVD $%s(SB), R%d", name, dst) }
func (a arm64) subWord(dst, src gpr)            { a.instf("SUB R%d, R%d", src, dst) }
func (a arm64) maskWord(dst gpr, mask int)      { a.instf("AND $%d, R%d", mask, dst) }
func (a arm64) jump(label string)               { a.instf("B %s", label) }
func (a arm64) prefetch(src mem)                { a.instf("PRFM %s, PLDL2KEEP", a.m(src)) }
func (a arm64) ret()                            { a.instf("RET") }

func (a arm64) addNumber(dst, src gpr, n int) {
	if n < 0 {
		a.instf("SUB $%d, R%d, R%d", -n, src, dst)
	} else {
		a.instf("ADD $%d, R%d, R%d", n, src, dst)
	}
}

func (a arm64) addScaled(dst, base, index gpr, shift int) {
	a.instf("ADD R%d<<%d, R%d, R%d", index, shift, base, dst)
}

func (a arm64) shiftWord(dst gpr, left int) {
	if left > 0 {
		a.instf("LSL $%d, R%d", left, dst)
	} else if left < 0 {
		a.instf("LSR $%d, R%d", -left, dst)
	}
}

func (a arm64) branch(r gpr, c condition, n int, label string) {
	a.instf("CMP $%d, R%d", n, r)
	a.instf("%s %s", [...]string{equal: "BEQ", below: "BLT", atLeast: "BGE"}[c], label)
}

func (a arm64) load(dst vreg, src mem)       { a.instf("FMOVQ %s, F%d", a.m(src), dst.n) }
func (a arm64) store(dst mem, src vreg)      { a.instf("FMOVQ F%d, %s", src.n, a.m(dst)) }
func (a arm64) storeFirst(dst mem, src vreg) { a.instf("FMOVD F%d, %s", src.n, a.m(dst)) }

func (a arm64) splat(dst vreg, src mem) {
	a.multipliers(dst, src, 1)
	a.instf("VDUP V%d.D[0], V%[1]d.D2", dst.n)
}

func (a arm64) multipliers(dst vreg, src mem, count int) []vreg {
	if count == 1 {
		a.instf("FMOVD %s, F%d", a.m(src), dst.n)
	} else {
		a.load(dst, src)
	}
	return []vreg{{dst.n, 1}, {dst.n, 2}}[:count]
}

// An encoding is an instruction that Go's assembler lacks, on whole vectors and,
// if it is a product, by one lane.
type encoding struct {
	mnemonic      string
	whole, byLane uint32
}

var (
	fcmgt     = encoding{"fcmgt", 0x6ee0e400, 0}
	encodings = map[op]encoding{
		add:     {"fadd", 0x4e60d400, 0},
		sub:     {"fsub", 0x4ee0d400, 0},
		mul:     {"fmul", 0x6e60dc00, 0x4fc09000},
		div:     {"fdiv", 0x6e60fc00, 0},
		minimum: {"fmin", 0x4ee0f400, 0},
		maximum: {"fmax", 0x4e60f400, 0},
		mulAdd:  {"fmla", 0x4e60cc00, 0x4fc01000},
		mulSub:  {"fmls", 0x4ee0cc00, 0x4fc05000},
		sqrt:    {"fsqrt", 0x6ee1f800, 0},
		round:   {"frintn", 0x4e618800, 0},
	}
)

// word writes an instruction of one or two sources, with its GNU spelling.
func (a arm64) word(e encoding, dst, x vreg, y ...vreg) {
	bits, text := e.whole, fmt.Sprintf("%s v%d.2d, v%d.2d", e.mnemonic, dst.n, x.n)
	for _, y := range y {
		if y.lane > 0 {
			bits = e.byLane | uint32(y.lane-1)<<11
			text += fmt.Sprintf(", v%d.d[%d]", y.n, y.lane-1)
		} else {
			text += fmt.Sprintf(", v%d.2d", y.n)
		}
		bits |= uint32(y.n) << 16
	}
	a.instf("WORD $%#08x // %s", bits|uint32(x.n)<<5|uint32(dst.n), text)
}

func (a arm64) op(o op, dst, x, y vreg) {
	switch o {
	case addBits:
		a.instf("VADD V%d.D2, V%d.D2, V%d.D2", y.n, x.n, dst.n)
	case subBits:
		a.instf("VSUB V%d.D2, V%d.D2, V%d.D2", y.n, x.n, dst.n)
	case xorBits:
		a.instf("VEOR V%d.B16, V%d.B16, V%d.B16", y.n, x.n, dst.n)
	case andBits:
		a.instf("VAND V%d.B16, V%d.B16, V%d.B16", y.n, x.n, dst.n)
	case sqrt, round:
		a.word(encodings[o], dst, x)
	default:
		a.word(encodings[o], dst, x, y)
	}
}

func (a arm64) spread(dst, src vreg, lane int, _ mem) {
	a.instf("VDUP V%d.D[%d], V%d.D2", src.n, lane, dst.n)
}

func (a arm64) shiftBits(dst, src vreg, left int) {
	if left > 0 {
		a.instf("VSHL $%d, V%d.D2, V%d.D2", left, src.n, dst.n)
	} else {
		a.instf("VUSHR $%d, V%d.D2, V%d.D2", -left, src.n, dst.n)
	}
}

func (arm64) lookUp(vreg, []vreg) { panic("NEON has a table of one value") }

func (a arm64) keepAbove(dst, test, limit, scratch vreg) {
	a.word(fcmgt, scratch, test, limit)
	a.op(andBits, dst, dst, scratch)
}

func (a arm64) interleave(even, odd, x, y vreg, _ int) {
	a.instf("VZIP1 V%d.D2, V%d.D2, V%d.D2", y.n, x.n, even.n)
	a.instf("VZIP2 V%d.D2, V%d.D2, V%d.D2", y.n, x.n, odd.n)
}
