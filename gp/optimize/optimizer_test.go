package optimize

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	square = []Param{{Lo: 0, Hi: 1}, {Lo: 0, Hi: 1}}
	mixed  = []Param{{Lo: -3, Hi: 40, Integer: true}, {Choices: 4}, {Lo: 1e-6, Hi: 10, Log: true}, {Lo: 7, Hi: 7}, {Choices: 1}}
)

func sq(v float64) float64 { return v * v }

// bowl is least, 0, at (0.3, 0.6).
func bowl(x []float64) float64 { return sq(x[0]-0.3) + sq(x[1]-0.6) }

// mixedBowl is least, 0, at (11, 2, 0.001).
func mixedBowl(x []float64) float64 {
	return sq((x[0]-11)/10) + []float64{1, 2, 0, 1.5}[int(x[1])] + sq(math.Log10(x[2])+3)/4
}

func mustNew(t *testing.T, params []Param, options Options) *Optimizer {
	t.Helper()
	o, err := New(params, options)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// run makes so many rounds of trials, each of a batch that is pending at once. Tell
// refuses a point outside the space.
func run(t *testing.T, o *Optimizer, objective func([]float64) float64, rounds, batch int) *Optimizer {
	t.Helper()
	for range rounds {
		trials := make([]Trial, batch)
		for i := range trials {
			x, err := o.Ask(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			trials[i] = Trial{X: x, Y: objective(x)}
		}
		if err := o.Tell(trials...); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func mustBest(t *testing.T, o *Optimizer) Trial {
	t.Helper()
	best, err := o.Best(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return best
}

// wantMedian checks the median of some measure over five seeds.
func wantMedian(t *testing.T, what string, most float64, measure func(seed uint64) float64) {
	t.Helper()
	var values []float64
	for seed := range uint64(5) {
		values = append(values, measure(seed))
	}
	if slices.Sort(values); !(values[2] <= most) {
		t.Errorf("%s: the median of %.3g is over %v", what, values, most)
	}
}

func TestRegret(t *testing.T) {
	branin := func(x []float64) float64 {
		u := x[0] / math.Pi
		return sq(x[1]-5.1/4*u*u+5*u-6) + (10-10/(8*math.Pi))*(1+math.Cos(x[0]))
	}
	for _, c := range []struct {
		name          string
		params        []Param
		regret        func([]float64) float64
		rounds, batch int
		most          float64
	}{
		{"Branin", []Param{{Lo: -5, Hi: 10}, {Lo: 0, Hi: 15}}, branin, 30, 1, 1e-3},
		{"in batches", square, bowl, 4, 6, 1e-4},
		{"mixed", mixed, mixedBowl, 30, 1, 0.009}, // an integer that is off by 1 costs 0.01
		{"in a corner", square, func(x []float64) float64 { return 1 + x[0] - x[1] }, 10, 1, 0},
		{"soaring", square, func(x []float64) float64 { return math.Expm1(40 * bowl(x)) }, 25, 1, 0.01},
	} {
		wantMedian(t, c.name, c.most, func(seed uint64) float64 {
			return mustBest(t, run(t, mustNew(t, c.params, Options{Seed: seed}), c.regret, c.rounds, c.batch)).Y
		})
	}
}

func TestNoisyBestIsNotTheLuckiest(t *testing.T) {
	o := mustNew(t, []Param{{Lo: -1, Hi: 1}}, Options{Noisy: true})
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 81 {
		x := float64(i-40) / 40
		y := x*x + 0.1*rng.NormFloat64()
		if i == 58 {
			y = -0.3
		}
		if err := o.Tell(Trial{X: []float64{x}, Y: y}); err != nil {
			t.Fatal(err)
		}
	}
	if best, luckiest := mustBest(t, o), least(o.Trials()); math.Abs(best.X[0]) > 0.2 || luckiest.X[0] != 0.45 {
		t.Errorf("the best is %v, and the luckiest %v", best, luckiest)
	}
}

func TestFailures(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	trials := func(seed uint64, fails func(x []float64) bool) *Optimizer {
		return run(t, mustNew(t, square, Options{Seed: seed}), func(x []float64) float64 {
			if fails(x) {
				return math.NaN()
			}
			return bowl(x)
		}, 40, 1)
	}
	wantMedian(t, "failures, of which random trials would have 24", 12, func(seed uint64) float64 {
		return float64(40 - len(trials(seed, func(x []float64) bool { return x[0] > 0.4 }).successes()))
	})
	wantMedian(t, "regret where the minimum fails", 0.01, func(seed uint64) float64 {
		return mustBest(t, trials(seed, func(x []float64) bool { return x[0] < 0.5 })).Y - bowl([]float64{0.5, 0.6})
	})
	wantMedian(t, "regret where trials fail at random", 1e-4, func(seed uint64) float64 {
		return mustBest(t, trials(seed, func([]float64) bool { return rng.IntN(4) == 0 })).Y
	})
	if _, err := Minimize(t.Context(), func([]float64) float64 { return math.Inf(-1) }, square, 20, Options{}); !errors.Is(err, ErrNoSuccess) {
		t.Errorf("nothing but failures gave %v", err)
	}
}

func TestResumedRunRepeats(t *testing.T) {
	objective := func(x []float64) float64 { return mixedBowl(x) / min(x[1], 1) } // one choice fails
	whole := run(t, mustNew(t, mixed, Options{Seed: 7}), objective, 9, 2).Trials()
	for _, rounds := range []int{0, 2, 6} {
		var saved []Trial
		text, err := json.Marshal(whole[:2*rounds])
		resumed := mustNew(t, mixed, Options{Seed: 7})
		if err = errors.Join(err, json.Unmarshal(text, &saved), resumed.Tell(saved...)); err != nil {
			t.Fatal(err)
		}
		if got := run(t, resumed, objective, 9-rounds, 2).Trials(); !reflect.DeepEqual(got, whole) {
			t.Errorf("after %d rounds: got %v, want %v", rounds, got, whole)
		}
	}
	if other := run(t, mustNew(t, mixed, Options{Seed: 8}), objective, 1, 2).Trials(); reflect.DeepEqual(other, whole[:2]) {
		t.Error("the seed changes nothing")
	}
}

func TestSmallSpaceIsUsedUpBeforeAPointRepeats(t *testing.T) {
	for _, params := range [][]Param{{{Choices: 3}, {Choices: 4}}, {{Choices: 2}, {Lo: 1, Hi: 6, Integer: true, Log: true}}} {
		seen := map[string]bool{}
		for _, trial := range run(t, mustNew(t, params, Options{}), bowl, 8, 2).Trials()[:12] {
			seen[fmt.Sprint(trial.X)] = true
		}
		if len(seen) != 12 {
			t.Errorf("%+v: the first 12 trials are at only %v", params, seen)
		}
	}
}

func TestAwkwardObjectives(t *testing.T) {
	for name, objective := range map[string]func([]float64) float64{
		"flat":    func([]float64) float64 { return 3 },
		"a step":  func(x []float64) float64 { return math.Floor(1.2 * x[0]) },
		"tiny":    func(x []float64) float64 { return 1e-310 * bowl(x) },
		"vast":    func(x []float64) float64 { return math.MaxFloat64 * (2*bowl(x) - 1) },
		"penalty": func(x []float64) float64 { return bowl(x) + math.Floor(1.3*x[0])*math.MaxFloat64 },
	} {
		best := mustBest(t, run(t, mustNew(t, square, Options{}), objective, 25, 1))
		if near := objective([]float64{0.4, 0.7}); best.Y > near {
			t.Errorf("%s: the best is %v, want at most %v", name, best, near)
		}
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	for _, p := range []Param{{Lo: 0, Hi: 1e-200}, {Lo: 0, Hi: 1e300}, {Lo: 1e12, Hi: 1e12 + 1}} {
		objective := func(x []float64) float64 { return bowl([]float64{(x[0] - p.Lo) / (p.Hi - p.Lo), x[1]}) }
		if best := mustBest(t, run(t, mustNew(t, []Param{p, square[1]}, Options{}), objective, 20, 1)); best.Y > 1e-4 {
			t.Errorf("%+v: the best is %v", p, best)
		}
	}
}

func TestConcurrentWorkers(t *testing.T) {
	o := mustNew(t, square, Options{})
	var workers sync.WaitGroup
	for range 20 {
		workers.Add(1)
		go func() {
			defer workers.Done()
			x, err := o.Ask(t.Context())
			if err == nil {
				err = o.Tell(Trial{X: x, Y: bowl(x)})
			}
			if err != nil {
				t.Error(err)
			}
		}()
	}
	if workers.Wait(); len(o.Trials()) != 20 || len(o.pending) != 0 {
		t.Errorf("%d trials are told, and %d pending", len(o.Trials()), len(o.pending))
	}
}

func TestMinimizeKeepsItsBestWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var values []float64
	best, err := Minimize(ctx, func(x []float64) float64 {
		if values = append(values, bowl(x)); len(values) == 8 {
			cancel()
		}
		return bowl(x)
	}, square, 100, Options{})
	if !errors.Is(err, context.Canceled) || len(values) != 8 || best.Y != slices.Min(values) {
		t.Errorf("got %v and %v after %v", best, err, values)
	}
}

func TestRefusals(t *testing.T) {
	for message, params := range map[string][]Param{
		"0 parameters":   nil,
		"no other field": {{Choices: 2, Hi: 1}},
		"-1 choices":     {{Choices: -1}},
		"finite width":   {{Lo: math.NaN()}},
		"above":          {{Lo: 1}},
		"no logarithm":   {{Hi: 1, Log: true}},
		"parameter 1: i": {{}, {Hi: 1.5, Integer: true}},
	} {
		if _, err := New(params, Options{}); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%+v: got %v, want %q", params, err, message)
		}
	}
	o := mustNew(t, mixed[:2], Options{})
	for message, x := range map[string][]float64{"1 values": {0}, "from 0 to 3": {0, 4}, "whole": {0.5, 0}, "NaN": {math.NaN(), 0}} {
		err := o.Tell(Trial{X: []float64{0, 0}}, Trial{X: x})
		if err == nil || !strings.Contains(err.Error(), message) || len(o.Trials()) > 0 {
			t.Errorf("%v: got %v and the trials %v, want %q and none", x, err, o.Trials(), message)
		}
	}
	if _, err := new(Optimizer).Ask(t.Context()); err == nil {
		t.Error("the zero Optimizer gives a point")
	}
}
