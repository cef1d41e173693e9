package simd

// Width is the number of lanes that a [Program] works on.
const Width = 2 * Lanes

// Vectorized reports whether the back end has vectors. Without them a [Program]
// is slower than a loop in Go.
func Vectorized() bool { return active != portable }

// A Cell is a variable of a [Program], with a value for each lane.
type Cell = [Width]float64

// A Program is a list of assignments that is written once and run many times.
// It suits a recurrence whose form is known only at run time, and whose steps
// are too small to be worth a call each. The zero Program is empty.
//
// An assignment is written as one or more products, and then what becomes of
// their sum. Its result may be any of its operands. Callers keep a program under
// some 30,000 products, since it runs in one call of the assembly.
type Program struct {
	assignments []assignment
	products    []product
	assigned    int // how many of the products belong to an assignment
}

type product struct{ x, y *Cell }

type assignment struct {
	dst, start *Cell
	products   int
	kind       int
}

// The kinds of assignment.
const (
	adds = iota
	subtracts
	inverts
)

// Reset empties p, and keeps its storage.
func (p *Program) Reset() {
	p.assignments, p.products, p.assigned = p.assignments[:0], p.products[:0], 0
}

// Product adds x·y to the sum of the next assignment. Inlined, it would make
// programs larger and no faster.
//
//go:noinline
func (p *Program) Product(x, y *Cell) {
	_, _ = x[0], y[0]
	p.products = append(p.products, product{x, y})
}

// Add appends dst = start + sum. A nil start is zero, here and below.
func (p *Program) Add(dst, start *Cell) { p.assign(dst, start, adds) }

// Subtract appends dst = start − sum.
func (p *Program) Subtract(dst, start *Cell) { p.assign(dst, start, subtracts) }

// Invert appends dst = 1/(start + sum).
func (p *Program) Invert(dst, start *Cell) { p.assign(dst, start, inverts) }

//go:noinline
func (p *Program) assign(dst, start *Cell, kind int) {
	_, _ = dst[0], p.products[p.assigned]
	p.assignments = append(p.assignments, assignment{dst, start, len(p.products) - p.assigned, kind})
	p.assigned = len(p.products)
}

// Run does the assignments in order.
func (p *Program) Run() { active.run(p.assignments, p.products) }

func runGo(assignments []assignment, products []product) {
	for _, a := range assignments {
		var sum Cell
		if a.start != nil {
			sum = *a.start
		}
		for _, p := range products[:a.products] {
			for i := range sum {
				if a.kind == subtracts {
					sum[i] -= p.x[i] * p.y[i]
				} else {
					sum[i] += p.x[i] * p.y[i]
				}
			}
		}
		for i := 0; a.kind == inverts && i < Width; i++ {
			sum[i] = 1 / sum[i]
		}
		*a.dst, products = sum, products[a.products:]
	}
}
