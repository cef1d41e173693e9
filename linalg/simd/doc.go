// Package simd holds the vector routines under linalg and kernels. It is
// exported because both need it, and is no stable API.
//
// The unit of work is a line of [Lanes] values. A panel is 8 rows of a matrix
// stored a line per column, and a block is 8 columns of a panel:
//
//	panel[8*column+row]
//
// Each routine has a twin in Go, which is both the portable back end and the
// definition that the assembly is tested against. The back end is chosen once,
// at start; the build tag purego leaves only the portable one.
//
// Routines panic on slices that are too short, as indexing does. Assembly
// cannot be preempted, so callers keep a call under some 100 µs: about 30,000
// values for the element-wise routines.
package simd

//go:generate go run ../../cmd/asmgen

const (
	// Lanes is the number of values in a line, which fills 64 bytes.
	Lanes = 8
	// Block is the number of values in a block.
	Block = Lanes * Lanes
)

// Pad rounds n up to whole lines.
func Pad(n int) int { return (n + Lanes - 1) &^ (Lanes - 1) }

// lines returns the length of x, which must be whole lines.
func lines(x []float64) int {
	if len(x)%Lanes != 0 {
		panic("simd: length is not a multiple of 8")
	}
	return len(x)
}

// blocks returns how many blocks x has, which must be whole.
func blocks(x []float64) int {
	if len(x)%Block != 0 {
		panic("simd: length is not a multiple of 64")
	}
	return len(x) / Block
}
