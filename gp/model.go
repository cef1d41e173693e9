package gp

import (
	"context"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
)

// A Model is a Gaussian process conditioned on data. [Fit] makes one.
//
// Where the data leave values or the form open, it is a weighted average of a
// few such processes, its members. Kernel, NoiseVar and their like then describe
// the most probable one.
//
// Its methods may run concurrently, except for those that change it: Add,
// Remove, Relearn and Refit. The first three leave it as it was if they fail.
// A Model must not be copied by assignment; use [Model.Clone].
type Model struct {
	_ noCopy
	state
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// A state is all that a model holds.
type state struct {
	config Config
	data   Data
	place  *place // nil unless two inputs are a longitude and a latitude

	// The first member has the most probable values of the most probable form.
	// Where others are drawn around it, its weight is 0.
	members []member
	findings
}

// A member is one of the posteriors that a model averages. The weights sum to 1.
type member struct {
	posterior
	weight float64
}

// negligible is a weight under which a member is left out of averages.
const negligible = 1e-10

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

// fit may reuse the storage of the spare members.
func (m *Model) fit(ctx context.Context, data *Data, cfg *Config, spare []member) error {
	if err := checkContext(ctx); err != nil {
		return err
	}
	m.config = *cfg // checking it here spares a copy on the heap
	if err := checkArguments(data, &m.config); err != nil {
		return err
	}
	p, err := m.begin(data, &m.config, solver.Gradient, spare...)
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

// begin gives m a checked config and a copy of the data, and returns the
// posterior of the plain form, not yet conditioned. It copies nothing until it
// has checked the memory: that of job if the form has values to learn.
func (m *Model) begin(data *Data, cfg *Config, job solver.Job, spare ...member) (posterior, error) {
	form := cfg.plainForm(data.X)
	var pr process
	var err error
	if len(spare) > 0 {
		pr, err = spare[0].like(cfg, &form, data)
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

func (m *Model) fitted() bool { return m != nil && len(m.members) > 0 }

// best returns the most probable member.
func (m *Model) best() *posterior { return &m.members[0].posterior }

// Clone returns a model that can be changed while others use m. It may run
// beside any method that does not change m, and costs a copy of its factorisations.
func (m *Model) Clone() *Model {
	if !m.fitted() {
		return new(Model)
	}
	return m.withMembers(m.members)
}

// Members returns the processes that the model averages, each as a model of its
// own, and their weights, which sum to 1. It costs what [Model.Clone] does.
func (m *Model) Members() (members []*Model, weights []float64) {
	for i := 0; m.fitted() && i < len(m.members); i++ {
		if one := m.members[i]; one.weight > negligible {
			weights = append(weights, one.weight)
			one.weight = 1
			alone := m.withMembers([]member{one})
			alone.findings = findings{reserve: m.reserve}
			members = append(members, alone)
		}
	}
	return members, weights
}

// withMembers returns a copy of m that holds copies of the given members. It
// shares only storage that neither model will write to.
func (m *Model) withMembers(members []member) *Model {
	c := &Model{state: m.state}
	c.data, c.members = m.data.clipped(), slices.Clone(members)
	tables := map[*table]*table{}
	for i := range c.members {
		p := &c.members[i].posterior
		if tables[p.table] == nil {
			tables[p.table] = p.clipped()
		}
		p.table, p.rowNoise, p.jitter.work = tables[p.table], slices.Clip(p.rowNoise), nil
		if cloner, ok := p.solver.(solver.Cloner); ok {
			p.solver = cloner.Clone(p.problem())
		} else {
			p.restart()
		}
	}
	return c
}

// restart conditions p again on a new solver. That succeeded before, on the same
// rows with the same jitter, so it has no error to report.
func (p *posterior) restart() {
	ctx := context.Background()
	p.solver, p.beta = p.kind.New(), nil
	if p.solver.Condition(ctx, p.problem()) != nil || p.estimateMean() != nil {
		// Rows that were added one by one were rounded otherwise, and may have needed less jitter.
		twin, _ := p.twin(ctx, p.kind)
		*p = *twin
	}
}
