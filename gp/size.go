package gp

import (
	"cmp"
	"fmt"
	"math"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/gp/internal/vecchia"
	"github.com/krige/krige/linalg/phrase"
)

// DefaultMaxBytes is the limit on memory where Config.MaxBytes is 0.
const DefaultMaxBytes int64 = 8 << 30

// A SizeError refuses work that would need more memory than Config.MaxBytes, or
// than the platform can address.
type SizeError struct {
	Need, Limit int64  // in bytes
	Work        string // what was refused, such as "a fit of 90000 rows"
	Advice      string // the ways out, other than a higher limit and Neighbours

	// Approximable says that Config.Neighbours is a way out too.
	Approximable bool
}

// Error gives the amounts and the ways out.
func (e *SizeError) Error() string { return "gp: " + e.Explain("Neighbours", "MaxBytes") }

// Explain words the error for a program that has its own names for the settings
// Config.Neighbours and Config.MaxBytes.
func (e *SizeError) Explain(neighbours, maxBytes string) string {
	advice := e.Advice
	if e.Approximable {
		advice = "approximate with " + neighbours + ", " + advice
	}
	return fmt.Sprintf("%s needs %s of memory, over the limit of %s: %s, or raise the limit (%s)",
		e.Work, formatBytes(e.Need), formatBytes(e.Limit), advice, maxBytes)
}

func formatBytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, prefixes := float64(n)/1024, "KMGTPE"
	for size >= 1024 {
		size, prefixes = size/1024, prefixes[1:]
	}
	return fmt.Sprintf("%.1f %ciB", size, prefixes[0])
}

// A plan is the outline of a posterior, from which its solver, memory and time follow.
type plan struct {
	kind    *solver.Kind // nil if no solver accepts the outline
	outline solver.Problem
	columns int // numbers for each row of the table
}

// newPlan outlines a process on so many rows that are like those of d.
func newPlan(pr *process, in inputs, d *Data, rows int) *plan {
	p := outline(pr, in, d, rows)
	p.kind = cheapestSolver(&p.outline)
	return p
}

// outline is newPlan without the choice of a solver.
func outline(pr *process, in inputs, d *Data, rows int) *plan {
	functions := mostFunctions(pr.form.Mean, in, rows, d.X.Cols)
	p := &plan{columns: d.X.Cols + 2 + functions}
	o := &p.outline
	o.Kernel, o.X.Rows, o.X.Cols, o.Basis, o.Neighbours = pr.kernel, rows, d.X.Cols, make([][]float64, functions), pr.neighbours
	if d.YErr != nil || !pr.noise.Uniform() {
		o.RowNoise = []float64{}
		p.columns += 3
	}
	return p
}

// plan outlines p as it is.
func (p *posterior) plan() *plan {
	plan := outline(&p.process, p.inputs, &p.Data, p.X.Rows)
	plan.kind = p.kind
	return plan
}

// bytes returns the memory of the posterior at the peak of a job.
func (p *plan) bytes(job solver.Job, points int) float64 {
	targets := float64(p.outline.Targets())
	return p.kind.Bytes(job, &p.outline, points) + 8*float64(p.outline.X.Rows)*float64(p.columns) + 8*targets*targets
}

// flops returns the cost of a job, which is Condition or Gradient.
func (p *plan) flops(job solver.Job) float64 { return p.kind.Flops(job, &p.outline) }

// memoryLimit returns the limit that a MaxBytes stands for.
func memoryLimit(maxBytes int64) int64 { return min(cmp.Or(maxBytes, DefaultMaxBytes), math.MaxInt) }

// excess returns the amounts of a refusal, or nil if so many bytes are within the limit.
func excess(need float64, maxBytes int64) *SizeError {
	limit := memoryLimit(maxBytes)
	switch {
	case need <= float64(limit):
		return nil
	case need < math.MaxInt64:
		return &SizeError{Need: int64(math.Ceil(need)), Limit: limit}
	}
	return &SizeError{Need: math.MaxInt64, Limit: limit}
}

// refuseResult returns an error if a result of so many bytes, for some points,
// would pass the limit beside the model.
func (m *Model) refuseResult(work string, bytes float64) error {
	e := excess(m.bytesBeside(nil)+bytes, m.config.MaxBytes)
	if e == nil {
		return nil
	}
	e.Work, e.Advice = work, "ask for fewer points"
	return e
}

// refuse returns an error if no solver can do a job, or if it would pass the
// limit with further bytes held beside it.
func (p *plan) refuse(job solver.Job, points int, further float64, maxBytes int64) error {
	if p.kind == nil {
		return configError("the number of neighbours is %d, but may be at most %d", p.outline.Neighbours, vecchia.MaxNeighbours)
	}
	e := excess(p.bytes(job, points)+further, maxBytes)
	if e == nil {
		return nil
	}
	e.Advice = "use fewer rows"
	if p.kind == fallback {
		e.Approximable = job != solver.Covariance
		for _, kind := range solvers {
			if kind != fallback && kind.Advice != "" {
				e.Advice += ", " + kind.Advice
			}
		}
	}
	switch rows, at := phrase.Plural(p.outline.X.Rows, "row"), phrase.Plural(points, "point"); job {
	case solver.Condition:
		e.Work = "a fit of " + rows
	case solver.Gradient:
		e.Work = "learning from " + rows
		e.Advice += ", give the kernel's values and the noise"
	case solver.Inverse:
		e.Work = "leave-one-out on " + rows
	case solver.Covariance:
		e.Work, e.Advice = "the covariance of "+at, "ask for fewer points"
	case solver.Draw:
		e.Work, e.Advice = "drawing at "+at, "ask for fewer points or draws"
	}
	return e
}

// bytesBeside returns the memory that the model holds outside one of its
// posteriors, or all of it if that is nil.
func (m *Model) bytesBeside(p *posterior) float64 { return bytesBeside(m.members, p) }

func bytesBeside(members []member, p *posterior) (bytes float64) {
	for i := range members {
		if other := &members[i].posterior; other != p {
			bytes += other.plan().bytes(solver.Condition, 0)
		}
	}
	return bytes
}
