package gp

import (
	"errors"
	"slices"
	"sync"

	"github.com/krige/krige/gp/internal/noise"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A process is a form made ready to compute with, and its present values: those
// of the kernel's free parameters, then those of the noise.
type process struct {
	form       *Form
	kernel     *eval.Evaluator
	noise      noise.Model
	spans      []noise.Span // along which the noise varies
	values     []float64
	neighbours int
}

// newProcess compiles a form for rows like those of d. Noise that varies does so
// along the given spans, or if they are nil along those of d.
func newProcess(cfg *Config, form *Form, d *Data, spans []noise.Span) (p process, err error) {
	err = p.compile(cfg, form, d, spans)
	return p, err
}

// compile is newProcess in place, which a small fit notices.
func (p *process) compile(cfg *Config, form *Form, d *Data, spans []noise.Span) (err error) {
	in := inputs(cfg.Inputs)
	if p.kernel, err = compileKernel(form.Kernel, in, d.X.Cols); err != nil {
		return &Error{Row: -1, Reason: reasonOf(err), causes: []error{ErrConfig, err}}
	}
	if _, estimated := form.Mean.(Trend); !estimated && in != nil && in.ofKind(Drift, d.X.Cols) != nil {
		return configError("the slope of a drift input is estimated, so the mean must be constant or linear, not %v", form.Mean)
	}

	variance := cfg.noiseVar()
	scatter := noise.Even(variance)
	if j := slices.IndexFunc(in, func(input Input) bool { return input.Kind == Category }); j >= 0 && in[j].Levels > 1 && !variance.IsFixed() {
		scatter = noise.ByLevel(j, in[j].Levels, variance)
	}
	if form.VaryingNoise {
		if spans == nil {
			spans = spansOf(d.X, in.ofKind(Number, d.X.Cols))
		}
		scatter = noise.Varying(scatter, spans)
	}
	p.form, p.spans, p.neighbours = form, spans, cfg.Neighbours
	p.noise = noise.New(scatter, cfg.barScale(d.YErr != nil))
	p.values = make([]float64, len(p.kernel.Free())+len(p.noise.Requests()))
	return nil
}

// A compiledKernel is a kernel with every value given, and its evaluator. That never
// changes, so models may share it.
type compiledKernel struct {
	kernel    kernels.Kernel
	evaluator *eval.Evaluator
}

// recentKernels spares a run of small fits the compiling of the same kernel each time.
var recentKernels = sync.Pool{New: func() any { return new(compiledKernel) }}

// compileKernel returns an evaluator of k for so many inputs.
func compileKernel(k kernels.Kernel, in inputs, count int) (*eval.Evaluator, error) {
	recent := recentKernels.Get().(*compiledKernel)
	defer recentKernels.Put(recent)
	if recent.evaluator != nil && recent.kernel == k && in.areSeenAs(recent.evaluator.Columns(), count) {
		return recent.evaluator, nil
	}
	e, err := eval.Compile(k, in.columns(count))
	if err == nil && len(e.Free()) == 0 && !e.HasFunc() { // a Go function cannot be compared
		*recent = compiledKernel{k, e}
	}
	return e, err
}

// spansOf returns the ranges of those of the given columns that vary.
func spansOf(x linalg.Matrix, columns []int) []noise.Span {
	spans := []noise.Span{}
	for _, j := range columns {
		if column := x.Col(j); varies(column) {
			spans = append(spans, noise.Span{Input: j, Lo: slices.Min(column), Hi: slices.Max(column)})
		}
	}
	return spans
}

// clone returns a process whose values can be set apart from those of p.
func (p *process) clone() process {
	c := *p
	c.kernel, c.values = p.kernel.Clone(), slices.Clone(p.values)
	return c
}

// set gives the process new values, and passes the kernel's on to it.
func (p *process) set(values []float64) {
	copy(p.values, values)
	if free := len(p.kernel.Free()); free > 0 { // any other kernel may be shared
		p.kernel.Set(p.values[:free])
	}
}

func (p *process) noiseValues() []float64 { return p.values[len(p.kernel.Free()):] }

// scatterAt returns the variance of the noise at x, without any error bar.
func (p *process) scatterAt(x []float64) float64 { return p.noise.At(p.noiseValues(), x) }

// names returns the names of the values.
func (p *process) names() []string {
	names := slices.Clip(p.kernel.Names())
	for _, r := range p.noise.Requests() {
		names = append(names, r.Name)
	}
	return names
}

// domain returns the set of numbers that value i may take.
func (p *process) domain(i int) eval.Domain {
	free := p.kernel.Free()
	if i < len(free) {
		return free[i].Domain
	}
	return p.noise.Domain(i - len(free))
}

// checkValues refuses values that are too many or too few, or outside their domains.
func (p *process) checkValues(values []float64) error {
	if err := checkLength("values", values, len(p.values), "name"); err != nil {
		return err
	}
	for i, v := range values {
		switch domain := p.domain(i); {
		case domain.Holds(v):
		case domain == eval.Positive:
			return errorf("%s is %v, but must be positive and finite", p.names()[i], v)
		default:
			return errorf("%s is %v, which is out of its range", p.names()[i], v)
		}
	}
	return nil
}

// checkPoints refuses rows that the kernel cannot take.
func (p *process) checkPoints(x linalg.Matrix) error {
	err := p.kernel.Check(x)
	if err == nil {
		return nil
	}
	var at *eval.PointError
	if errors.As(err, &at) {
		return &Error{Row: at.Row, Reason: at.Reason, causes: []error{err}}
	}
	return wrap("x", err)
}
