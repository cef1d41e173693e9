package gp

import (
	"cmp"
	"math"
	"strconv"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/message"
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

// Error gives the amounts and the ways out.
func (e *SizeError) Error() string {
	return message.Format("gp: %v needs %v of memory, over the limit of %v: %v, or raise the limit (MaxBytes)",
		e.Work, formatBytes(e.Need), formatBytes(e.Limit), e.Advice)
}

func formatBytes(n int64) string {
	if n < 1024 {
		return message.Format("%v B", int(n))
	}
	size, prefixes := float64(n)/1024, "KMGTPE"
	for size >= 1024 {
		size, prefixes = size/1024, prefixes[1:]
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + " " + prefixes[:1] + "iB"
}

// A plan is the outline of a posterior, from which its memory follows.
type plan struct {
	solver  engine
	outline solver.Problem
	columns int // numbers for each row of the table
}

// planFor outlines a posterior of so many rows that are like those of d.
func planFor(s engine, kernel *eval.Evaluator, d *Data, mean Mean, rows int) *plan {
	inputs, terms := d.X.Cols, 0
	if trend, ok := mean.(estimated); ok {
		terms = trend.coefficients(inputs)
	}
	p := &plan{solver: s, columns: inputs + 2 + terms}
	o := &p.outline
	o.Kernel, o.X.Rows, o.X.Cols, o.RowNoise, o.Basis = kernel, rows, inputs, d.YErr, make([][]float64, terms)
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
	var work string
	count, advice := p.outline.X.Rows, "use fewer rows"
	if !isSeries(p.solver) {
		advice = "use fewer rows, use one input with a kernel made of matern12, matern32, matern52, sho and constant"
	}
	switch job {
	case solver.Condition:
		work = "a fit of %v row(s)"
	case solver.Gradient:
		work, advice = "learning from %v row(s)", advice+", give the kernel's values and the noise"
	case solver.Inverse:
		work = "leave-one-out on %v row(s)"
	case solver.Covariance:
		work, count, advice = "the covariance of %v point(s)", points, "ask for fewer points"
	case solver.Draw:
		work, count, advice = "drawing at %v point(s)", points, "ask for fewer points or draws"
	}
	e := &SizeError{Need: math.MaxInt64, Limit: limit, Work: message.Format(work, count), Advice: advice}
	if need < math.MaxInt64 {
		e.Need = int64(math.Ceil(need))
	}
	return e
}
