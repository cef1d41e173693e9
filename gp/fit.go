package gp

import (
	"context"

	"github.com/krige/krige/gp/internal/solver"
)

// Fit learns what cfg leaves out, and conditions the process on data. Without
// rows it gives the prior, for which the kernel and the noise must be given.
//
// It changes no argument, and keeps its own copy of the data. The same arguments
// give the same model. If ctx ends, the error wraps ctx.Err().
//
// Rows that are copies of others count once in learning, since they would drive
// the noise to nothing. All rows condition the model.
func Fit(ctx context.Context, data Data, cfg Config) (*Model, error) {
	m := new(Model)
	if err := m.Refit(ctx, data, cfg); err != nil {
		return nil, err
	}
	return m, nil
}

// Refit makes m what [Fit] would return, reusing its storage, which spares the
// garbage collector in a long run of small fits. m may be the zero Model, and
// after an error it is.
func (m *Model) Refit(ctx context.Context, data Data, cfg Config) error {
	if m == nil {
		return errNoModel
	}
	spare := m.members
	m.state = state{}
	err := m.fit(heeded(ctx), &data, &cfg, spare)
	if err != nil {
		m.state = state{}
	}
	return err
}

// fit does the work of Refit on an empty m. It may reuse the storage of the spare members.
func (m *Model) fit(ctx context.Context, data *Data, cfg *Config, spare []member) error {
	if err := checkContext(ctx); err != nil {
		return err
	}
	m.config = *cfg // checking it here spares a copy on the heap
	if err := checkArguments(data, &m.config); err != nil {
		return err
	}
	p, err := m.setUp(data, &m.config, solver.Gradient, spare...)
	if err != nil {
		return err
	}
	if m.config.learns(&p) {
		return m.learn(ctx, &p, nil)
	}
	if err := p.condition(ctx, 0); err != nil {
		return err
	}
	clear(spare)
	m.members = spare[:0]
	m.members = append(m.members, member{p, 1})
	return nil
}

func checkArguments(data *Data, cfg *Config) error {
	if err := data.check(); err != nil {
		return err
	}
	return cfg.check(data)
}

// setUp gives m a checked config and a copy of the data, and returns the posterior
// of the config's plain form, not yet conditioned. Before it copies anything, it
// checks the memory that job needs, or that conditioning does if no value is learned.
func (m *Model) setUp(data *Data, cfg *Config, job solver.Job, spare ...member) (posterior, error) {
	form := cfg.plainForm(data.X)
	var pr process
	var err error
	if len(spare) > 0 {
		pr, err = spare[0].forRefit(cfg, &form, data)
	} else {
		pr, err = newProcess(cfg, &form, data, nil)
	}
	if err != nil {
		return posterior{}, err
	}
	if err := pr.checkPoints(data.X); err != nil {
		return posterior{}, err
	}
	if len(pr.values) == 0 {
		job = solver.Condition
	}
	plan := newPlan(&pr, cfg.Inputs, data, data.X.Rows)
	if err := plan.refuse(job, 0, 0, cfg.MaxBytes); err != nil {
		return posterior{}, err
	}
	m.config, m.data, m.place = *cfg, data.clone(), findPlace(cfg, data.X)
	m.place.wrap(m.data.X)
	p := posterior{process: pr, kind: plan.kind}
	if len(spare) > 0 && spare[0].kind == plan.kind {
		p.solver = spare[0].solver
	} else {
		p.solver = plan.kind.New()
	}
	p.table, err = newTable(&m.data, cfg.Inputs, &form)
	return p, err
}
