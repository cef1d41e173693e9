package simd

// A backend is a set of routines. Its methods, which cmd/asmgen writes, call
// them directly and not through function values, so no argument escapes to
// the heap and the linker drops the routines that a program does not use.
type backend uint8

const (
	portable backend = iota
	avx2
	avx512
	neon
)

var traits = [...]struct {
	name  string
	width int // values in a vector register
	depth int // see Depth
}{
	portable: {"portable", 1, 128},
	avx2:     {"avx2", 4, 128},
	avx512:   {"avx512", 8, 192},
	neon:     {"neon", 2, 192},
}

var active = best()

// best returns the fastest back end that the CPU can run.
func best() backend {
	for _, b := range [...]backend{avx512, avx2, neon} {
		if b.supported() {
			return b
		}
	}
	return portable
}

// Name returns the back end in use: avx512, avx2, neon or portable.
func Name() string { return traits[active].name }

// Depth returns how many columns a call of [Tile] should span, so that its
// operands stay in the nearest cache. It is a multiple of 8.
func Depth() int { return traits[active].depth }

// An Alternative is a back end that this CPU can run in place of the one in use.
type Alternative struct {
	Name    string
	GODEBUG string // the setting that makes a process choose it
}

// Alternatives lists the back ends that the CPU has beside the one in use.
func Alternatives() []Alternative {
	toPortable := Alternative{traits[portable].name, "cpu.avx512f=off,cpu.avx2=off"}
	switch active {
	case avx512:
		return []Alternative{{traits[avx2].name, "cpu.avx512f=off"}, toPortable}
	case avx2:
		return []Alternative{toPortable}
	default:
		return nil // arm64 cannot switch NEON off; only the purego tag does
	}
}
