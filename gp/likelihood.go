package gp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/message"
	"github.com/krige/krige/linalg/simd"
)

// A Likelihood is [Model.LogLikelihood] as a function of the values that a
// [Config] leaves out, for an optimiser or a sampler of your own.
//
// It serves one goroutine at a time.
type Likelihood struct {
	p         posterior
	freeNoise bool
}

// NewLikelihood returns the likelihood of data, of which it keeps its own copy.
// Every row counts, copied or not. Starts and ranges in cfg mark values as left
// out, and do no more.
func NewLikelihood(data Data, cfg Config) (*Likelihood, error) {
	m, err := newModel(&data, &cfg, solver.Gradient)
	if err != nil {
		return nil, err
	}
	return &Likelihood{m.p, !m.noise.IsFixed()}, nil
}

func (l *Likelihood) made() bool { return l != nil && l.p.kernel != nil }

// Names returns the names of the values, in the order that Eval takes them:
// those of the kernel as in its text, then noise_var.
//
// The name se.length[2] is that of the length for input 2, and se#2.variance
// that of the variance of the second se. Both count from 1, as the text does.
func (l *Likelihood) Names() []string {
	if !l.made() {
		return nil
	}
	var names []string
	seen := map[string]int{}
	for _, leaf := range appendLeaves(nil, l.p.kernel.Root()) {
		prefix := leaf.Name
		if seen[leaf.Name]++; seen[leaf.Name] > 1 {
			prefix += "#" + strconv.Itoa(seen[leaf.Name])
		}
		users := 0
		for _, p := range leaf.Params {
			name := prefix + "." + p.Role.String()
			if p.Role == eval.RoleUser {
				users++
				name += "[" + strconv.Itoa(users) + "]"
			} else if len(p.Inputs) < len(leaf.Inputs) {
				name += "[" + strconv.Itoa(p.Inputs[0]+1) + "]"
			}
			if p.Index >= 0 {
				names = append(names, name)
			}
		}
	}
	if l.freeNoise {
		names = append(names, "noise_var")
	}
	return names
}

func appendLeaves(leaves []*eval.Node, n *eval.Node) []*eval.Node {
	if len(n.Children) == 0 {
		return append(leaves, n)
	}
	for _, child := range n.Children {
		leaves = appendLeaves(leaves, child)
	}
	return leaves
}

// Eval returns the log likelihood at values, which are positive and in the
// units of the data. Unless grad is nil, it sets it to the derivatives by the
// logarithms of the values. On one worker, only its first call allocates.
func (l *Likelihood) Eval(ctx context.Context, grad, values []float64) (float64, error) {
	if !l.made() {
		return 0, errors.New("gp: the likelihood is not set up: use the one that NewLikelihood returns")
	}
	p, free := &l.p, freeValues(l.p.kernel, l.freeNoise)
	if err := cmp.Or(checkContext(ctx), checkLength("values", values, free, "name"), checkOptional("grad", grad, free, "name")); err != nil {
		return 0, err
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return !positive(v) }); i >= 0 {
		return 0, message.Error("gp: %v is %v, but must be positive and finite", l.Names()[i], values[i])
	}
	return p.evaluate(ctx, grad, values)
}

// evaluate is [Likelihood.Eval] for arguments that are known to be valid.
func (p *posterior) evaluate(ctx context.Context, grad, values []float64) (float64, error) {
	p.set(values)
	if err := p.condition(ctx, 0); err != nil {
		return 0, err
	}
	if len(grad) > 0 {
		if err := p.gradient(ctx, grad); err != nil {
			return 0, err
		}
	}
	return p.logLikelihood(), nil
}

// freeValues counts the values to learn.
func freeValues(kernel *eval.Evaluator, freeNoise bool) int {
	if freeNoise {
		return len(kernel.Free()) + 1
	}
	return len(kernel.Free())
}

// set takes the kernel's free values and then, if there is one more, the noise.
func (p *posterior) set(values []float64) {
	free := len(p.kernel.Free())
	p.kernel.Set(values[:free])
	if len(values) > free {
		p.noise = values[free]
	}
}

// gradient differentiates the log likelihood by the logarithms of what set
// takes. It is flat in β, which stands at its best, so β may be held still.
func (p *posterior) gradient(ctx context.Context, grad []float64) error {
	free := len(p.kernel.Free())
	byNoise, err := p.solver.Gradient(ctx, grad[:free], nil, p.beta)
	if err != nil {
		return interrupted(err)
	}
	// Jitter is a share of the mean diagonal, so it moves with the values too.
	if p.jitter.share > 0 {
		p.trace(0, grad[:free], byNoise*p.jitter.share/float64(p.X.Rows))
	}
	if len(grad) > free {
		grad[free] = byNoise * p.noise * (1 + p.jitter.share)
	}
	if !simd.Finite(grad) {
		return errOverflow
	}
	return nil
}
