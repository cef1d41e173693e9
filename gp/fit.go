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
	spare, room := m.members, m.data
	if m.state = (state{}); m.ownsData.Swap(true) {
		m.data = room
	}
	err := m.fit(heeded(ctx), &data, &cfg, spare)
	if err != nil {
		m.state = state{}
	}
	return err
}

// fit does the work of Refit on an m that is empty but for the storage of its data.
// It may reuse that, and the storage of a lone spare member.
func (m *Model) fit(ctx context.Context, data *Data, cfg *Config, spare []member) error {
	if err := checkContext(ctx); err != nil {
		return err
	}
	m.config = *cfg // checking it here spares a copy on the heap
	if err := checkArguments(data, &m.config); err != nil {
		return err
	}
	if len(spare) != 1 {
		spare = make([]member, 1)
	}
	p := &spare[0].posterior
	if err := m.setUp(p, data); err != nil {
		return err
	}
	if m.config.learns(p) {
		return m.learn(ctx, p, nil)
	}
	if err := p.condition(ctx, 0); err != nil {
		return err
	}
	m.members, spare[0].weight = spare, 1
	return nil
}

func checkArguments(data *Data, cfg *Config) error {
	if err := data.check(); err != nil {
		return err
	}
	return cfg.check(data)
}

// setUp gives m, whose config is checked, a copy of the data. It makes p the
// posterior of the config's plain form, not yet conditioned, and reuses what it can
// of p's storage. It checks the memory of the fit before it copies anything.
func (m *Model) setUp(p *posterior, data *Data) error {
	cfg := &m.config
	form := cfg.plainForm(data.X)
	if err := p.compile(cfg, &form, data, nil); err != nil {
		return err
	}
	if err := p.checkPoints(data.X); err != nil {
		return err
	}
	job := solver.Gradient
	if len(p.values) == 0 {
		job = solver.Condition
	}
	plan := newPlan(&p.process, cfg.Inputs, data, data.X.Rows)
	if err := plan.refuse(job, 0, 0, cfg.MaxBytes); err != nil {
		return err
	}
	if plan.kind != fallback { // The others take the same slice to hold the same rows.
		m.data = Data{}
	}
	m.data.set(data)
	m.place = findPlace(cfg, data.X)
	m.place.wrap(m.data.X)
	if p.kind != plan.kind {
		p.kind, p.solver = plan.kind, plan.kind.New()
	}
	p.rowNoise, p.beta = nil, nil // a clone may share them
	if p.table == nil {
		p.table = new(table)
	}
	return p.resetTable(&m.data, cfg.Inputs, &form)
}
