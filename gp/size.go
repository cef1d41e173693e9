package gp

import (
	"cmp"
	"math"
	"strconv"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// DefaultMaxBytes is the limit on memory where Config.MaxBytes is 0.
const DefaultMaxBytes int64 = 8 << 30

// A SizeError refuses work that would need more memory than Config.MaxBytes, or
// than the platform can address.
type SizeError struct {
	Need, Limit int64  // in bytes
	Work        string // what was refused, such as "a fit of 90000 rows"
	Advice      string // the ways out, other than a higher limit
}

func (e *SizeError) Error() string {
	return "gp: " + e.Work + " needs " + formatBytes(e.Need) + " of memory, over the limit of " +
		formatBytes(e.Limit) + ": " + e.Advice + ", or raise the limit (MaxBytes)"
}

func formatBytes(n int64) string {
	if n < 1024 {
		return strconv.FormatInt(n, 10) + " B"
	}
	size, prefixes := float64(n)/1024, "KMGTPE"
	for size >= 1024 {
		size, prefixes = size/1024, prefixes[1:]
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + " " + prefixes[:1] + "iB"
}

// A plan is the outline of a posterior, from which its memory follows.
type plan struct {
	solver  solver.Solver
	outline solver.Problem
	columns int // numbers for each row of the table
}

// planFor outlines a posterior of so many rows that are like those of d.
func planFor(s solver.Solver, kernel *kernels.Evaluator, d *Data, mean Mean, rows int) *plan {
	inputs, terms := d.X.Cols, coefficients(mean, d.X.Cols)
	p := &plan{solver: s, columns: inputs + 2 + terms}
	p.outline = solver.Problem{
		Kernel: kernel, X: linalg.Matrix{Rows: rows, Cols: inputs}, RowNoise: d.YErr, Basis: make([][]float64, terms),
	}
	if d.YErr != nil {
		p.columns += 2
	}
	return p
}

// plan outlines p as it is.
func (p *posterior) plan() *plan { return planFor(p.solver, p.kernel, &p.Data, p.mean, p.X.Rows) }

// bytes returns the memory of the posterior at the peak of a job.
func (p *plan) bytes(job solver.Job, points int) float64 {
	targets := float64(p.outline.Targets())
	return p.solver.Bytes(job, &p.outline, points) + 8*float64(p.outline.X.Rows)*float64(p.columns) + 8*targets*targets
}

// refuse returns an error if a job would pass the limit, with further bytes
// held beside it.
func (p *plan) refuse(job solver.Job, points int, further float64, maxBytes int64) error {
	need, limit := p.bytes(job, points)+further, min(cmp.Or(maxBytes, DefaultMaxBytes), math.MaxInt)
	if need <= float64(limit) {
		return nil
	}
	e := &SizeError{Need: math.MaxInt64, Limit: limit, Advice: "use fewer rows"}
	if need < math.MaxInt64 {
		e.Need = int64(math.Ceil(need))
	}
	x := p.outline.X
	if withSeries && !isSeries(p.solver) {
		e.Advice += ", use one input with a kernel made of matern12, matern32, matern52, sho and constant"
	}
	switch job {
	case solver.Condition:
		e.Work = "a fit of " + count(x.Rows, "row")
	case solver.Gradient:
		e.Work = "learning from " + count(x.Rows, "row")
		e.Advice += ", give the kernel's values and the noise"
	case solver.InverseDiagonal:
		e.Work = "leave-one-out on " + count(x.Rows, "row")
	case solver.Covariance:
		e.Work, e.Advice = "the covariance of "+count(points, "point"), "ask for fewer points"
	case solver.Draw:
		e.Work, e.Advice = "drawing at "+count(points, "point"), "ask for fewer points or draws"
	}
	return e
}
