package gp

import (
	"context"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

// A Snapshot is all that defines a model, from which [Restore] makes it again
// without learning. Package modelfile writes one to a file.
type Snapshot struct {
	Data   Data
	Config Config // as Fit was given it, with its default kernel and mean filled in

	// These are what the model's methods of the same names return.
	Kernel           kernels.Kernel
	NoiseVar, Jitter float64

	Warnings []string // those of learning
}

// Snapshot returns a copy of what defines the model.
func (m *Model) Snapshot() Snapshot {
	if !m.fitted() {
		return Snapshot{}
	}
	return Snapshot{m.Data(), m.config, m.Kernel(), m.NoiseVar(), m.Jitter(), slices.Clone(m.warnings)}
}

// Restore returns the model that s was taken from. It costs as much as a fit
// with every value given.
func Restore(ctx context.Context, s Snapshot) (*Model, error) {
	if err := checkContext(ctx); err != nil {
		return nil, err
	}
	m, err := newModel(&s.Data, &s.Config, solver.Condition)
	if err != nil {
		return nil, err
	}
	if err := m.adopt(&s); err != nil {
		return nil, err
	}
	// Starting from the jitter of s spares the attempts that failed, and keeps
	// the model the same where rounding would now let one of them pass.
	if err := m.p.condition(ctx, s.Jitter); err != nil {
		return nil, err
	}
	return m, nil
}

// adopt takes from s the values that learning would set.
func (m *Model) adopt(s *Snapshot) error {
	mismatch := configError("the snapshot's kernel, noise or jitter does not suit its config")
	if s.Kernel == nil || !nonNegative(s.Jitter) || m.noise.IsFixed() && s.NoiseVar != m.p.noise {
		return mismatch
	}
	fitted, _, err := (&Config{Kernel: s.Kernel, NoiseVar: kernels.Fixed(s.NoiseVar)}).compile(m.p.X.Cols)
	if err != nil {
		return err
	}
	asked, found := parameters(m.p.kernel), parameters(fitted)
	if len(asked) != len(found) {
		return mismatch
	}
	var values []float64
	for i, p := range asked {
		if p.Index >= 0 {
			values = append(values, found[i].Value)
		}
	}
	m.p.set(append(values, s.NoiseVar))
	if m.p.kernel.Kernel().String() != s.Kernel.String() {
		return mismatch
	}
	m.warnings = slices.Clone(s.Warnings)
	return nil
}

func parameters(kernel *eval.Evaluator) []eval.Parameter {
	var all []eval.Parameter
	for _, leaf := range appendLeaves(nil, kernel.Root()) {
		all = append(all, leaf.Params...)
	}
	return all
}
