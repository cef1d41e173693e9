package optimize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
)

// ErrNoSuccess says that there is no best trial, since none has succeeded.
var ErrNoSuccess = errors.New("optimize: no trial has succeeded")

// Options are the settings of an [Optimizer].
type Options struct {
	// Seed decides the random choices. The same seed, trials and pending points
	// give the same next point.
	Seed uint64
	// Noisy says that the objective can give different values at one point. A
	// point may then be tried again, and the best trial is judged by the model.
	Noisy bool
}

// A Trial is a point and the objective's value there.
type Trial struct {
	X      []float64 // a value for each Param
	Y      float64
	Failed bool // there is no Y
}

// An Optimizer proposes points at which to try an objective, in search of its
// least value. [New] makes one. Its methods may be called concurrently.
type Optimizer struct {
	space   space
	options Options

	mu      sync.Mutex
	trials  []Trial
	pending [][]float64 // asked for, and not yet told
}

// New returns an optimizer for an objective of the given parameters.
func New(params []Param, options Options) (*Optimizer, error) {
	if err := space(params).check(); err != nil {
		return nil, err
	}
	return &Optimizer{space: slices.Clone(params), options: options}, nil
}

// Minimize tries objective so many times, one after another, and returns the best
// trial. A value that is not finite marks a trial as failed.
//
// If an error ends the run early, as when ctx ends, it comes with the trial of
// least value so far, if there is one.
func Minimize(ctx context.Context, objective func(x []float64) float64, params []Param, trials int, options Options) (Trial, error) {
	if objective == nil || trials < 1 {
		return Trial{}, errors.New("optimize: Minimize needs an objective, and at least one trial")
	}
	o, err := New(params, options)
	if err != nil {
		return Trial{}, err
	}
	for range trials {
		x, err := o.Ask(ctx)
		if err == nil {
			err = o.Tell(Trial{X: x, Y: objective(slices.Clone(x))})
		}
		if err != nil {
			return least(o.successes()), err
		}
	}
	return o.Best(ctx)
}

var errNoContext = errors.New("optimize: the context is nil")

// Ask returns the point to try next. It is pending until [Optimizer.Tell] gets a
// trial with the same X, and until then later points keep away from it.
func (o *Optimizer) Ask(ctx context.Context) ([]float64, error) {
	if ctx == nil {
		return nil, errNoContext
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := cmp.Or(ctx.Err(), o.space.check()); err != nil {
		return nil, err
	}
	inputs, err := o.choose(ctx)
	if err != nil {
		return nil, err
	}
	x := o.space.apply(Param.value, inputs)
	o.pending = append(o.pending, slices.Clone(x))
	return x, nil
}

// choose returns the model's inputs for the next trial.
func (o *Optimizer) choose(ctx context.Context) ([]float64, error) {
	asked, successes := len(o.trials)+len(o.pending), o.successes()
	var taken [][]float64
	for _, t := range o.trials {
		taken = append(taken, o.space.apply(Param.input, t.X))
	}
	for _, x := range o.pending {
		taken = append(taken, o.space.apply(Param.input, x))
	}
	if asked < o.initialTrials() || !informative(successes) {
		return o.explore(taken), nil
	}
	model, err := fitObjective(ctx, o.space, successes, o.options.Noisy)
	if err != nil {
		return nil, err
	}
	s, err := newSearch(ctx, model, o.space, downward, rand.New(rand.NewPCG(o.options.Seed, uint64(asked))))
	if err != nil {
		return nil, err
	}
	if len(successes) < len(o.trials) {
		if s.success, err = fitSuccess(ctx, o.space, o.trials); err != nil {
			return nil, err
		}
	}
	for i, x := range taken {
		if told := i < len(o.trials); !told || o.trials[i].Failed {
			if err := s.reserve(x, told); err != nil {
				return nil, err
			}
		}
	}
	if !o.options.Noisy {
		s.taken = taken
	}
	return s.next(ctx)
}

// initialTrials is the number of trials that are spread over the space before a model is fitted.
func (o *Optimizer) initialTrials() int { return len(o.space) + 3 }

// explore returns the next point of an endless series of Latin hypercubes. It
// passes over those that are taken, unless it finds no other.
func (o *Optimizer) explore(taken [][]float64) (x []float64) {
	const mostTries = 200
	size := o.initialTrials()
	for i := len(taken); i < len(taken)+mostTries; i++ {
		rng := rand.New(rand.NewPCG(o.options.Seed, ^uint64(i/size)))
		if x = o.space.latinHypercube(size, rng)[i%size]; !contains(taken, x) {
			break
		}
	}
	return x
}

// Tell records the outcomes of trials. They need not have been asked for, so a run
// is resumed by telling a new optimizer the [Optimizer.Trials] of the old one.
//
// A Y that is not finite marks a trial as failed. If any X lies outside the space,
// Tell returns an error and records nothing.
func (o *Optimizer) Tell(trials ...Trial) error {
	for i, t := range trials {
		if err := o.space.checkPoint(t.X); err != nil {
			return fmt.Errorf("optimize: trial %d: %w", i, err)
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, t := range trials {
		if t.Failed || !finite(t.Y) {
			t.Y, t.Failed = 0, true // JSON has no NaN
		}
		o.trials = append(o.trials, t.clone())
		if i := indexOf(o.pending, t.X); i >= 0 {
			o.pending = slices.Delete(o.pending, i, i+1)
		}
	}
	return nil
}

// Trials returns a copy of all that were told, in that order.
func (o *Optimizer) Trials() []Trial {
	o.mu.Lock()
	defer o.mu.Unlock()
	trials := make([]Trial, len(o.trials))
	for i, t := range o.trials {
		trials[i] = t.clone()
	}
	return trials
}

// Best returns the trial of least value, or [ErrNoSuccess]. If the objective is
// noisy, it is the trial at which the model's mean is least, whose Y is still the
// one that was told. Should that model fail, the error comes with the trial of least Y.
func (o *Optimizer) Best(ctx context.Context) (Trial, error) {
	o.mu.Lock()
	successes := o.successes()
	o.mu.Unlock()
	if len(successes) == 0 {
		return Trial{}, ErrNoSuccess
	}
	if !o.options.Noisy || !informative(successes) {
		return least(successes), nil
	}
	model, err := fitObjective(ctx, o.space, successes, true)
	means := make([]float64, len(successes))
	if err == nil {
		err = model.Predict(means, nil, model.Data().X)
	}
	if err != nil {
		return least(successes), err
	}
	return successes[slices.Index(means, slices.Min(means))].clone(), nil
}

func (o *Optimizer) successes() []Trial {
	return slices.DeleteFunc(slices.Clone(o.trials), func(t Trial) bool { return t.Failed })
}

func (t Trial) clone() Trial {
	t.X = slices.Clone(t.X)
	return t
}

// least returns the trial of least Y, or the zero Trial if there is none.
func least(trials []Trial) Trial {
	if len(trials) == 0 {
		return Trial{}
	}
	return slices.MinFunc(trials, func(a, b Trial) int { return cmp.Compare(a.Y, b.Y) }).clone()
}

// informative reports whether a model can learn from successful trials: they
// must be three or more, and differ.
func informative(successes []Trial) bool {
	return len(successes) >= 3 && slices.ContainsFunc(successes, func(t Trial) bool { return t.Y != successes[0].Y })
}

func indexOf(points [][]float64, x []float64) int {
	return slices.IndexFunc(points, func(point []float64) bool { return slices.Equal(point, x) })
}

func contains(points [][]float64, x []float64) bool { return indexOf(points, x) >= 0 }
