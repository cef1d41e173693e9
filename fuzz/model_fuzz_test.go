package fuzz_test

import (
	"bytes"
	"context"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/krige/krige/gp"
)

// FuzzModel fits any Config to any floats, and puts the model through a run of
// changes. It must stay sound, a change that fails must change nothing, and none
// may reach a clone.
func FuzzModel(f *testing.F) {
	none, everyStep := []byte{}, []byte{addRows, 1, removeRows, 1, 3, reload, takeMember, 1, relearn, approximate, 2, interrupt}
	for layout := range byte(len(layouts)) {
		f.Add(uint8(9), layout, []byte{layout, 0, 0, 0, 0, 0, 0, layout}, none, none, everyStep[:5])
	}
	for leaf, layout := range []byte{0, 3, 4, 1, 1, 2} {
		config := []byte{layout, 1, byte(leaf), 0, 1, byte(leaf), 0, 1, 1, 0, 1, byte(leaf)}
		f.Add(uint8(12), uint8(6), config, none, none, everyStep)
	}
	f.Add(uint8(20), uint8(1), []byte{0, 0, 0, 3, 0, 0, 6, 0, 1, 0, 0, 2, 3, 3}, none, []byte{whole, 100}, everyStep)
	f.Add(uint8(250), uint8(10), []byte{0, 0, 2, 0, 1, 0, 0, 1}, none, none, everyStep[:5])
	f.Add(uint8(0), uint8(0), []byte{4, 0, 0, 0, 0, 0, 0, 0, 3}, none, none, everyStep)
	f.Fuzz(fitAndChange)
}

func fitAndChange(t *testing.T, rows, shape uint8, config, xs, ys, steps []byte) {
	cfg := (&drafter{source: newSource(config)}).config()
	r := &reader{cfg.Inputs, newSource(xs), newSource(ys), shapes[int(shape)%len(shapes)], shape&4 != 0}
	r.y.rng.Uint64() // or y would be the first input again
	if shape&8 == 0 || cfg.Effort != gp.SingleStart {
		rows %= 36 // only the quick way can afford rows enough for the state-space solver
	}
	data, queries := r.rows(int(rows)), r.points(2)
	m, err := gp.Fit(t.Context(), data, cfg)
	if err != nil {
		checkMessage(t, err)
		return
	}
	answers := checkModel(t, m, queries)
	checkSameBits(t, "after loading", checkModel(t, checkRoundTrip(t, m), queries), answers)

	const mostSteps = 8
	for s, i := newSource(steps), 0; i < mostSteps && len(s.bytes) > 0; i++ {
		clone, file := m.Clone(), saved(t, m)
		cloned := checkModel(t, clone, queries)
		next, err := step(t, m, s, r)
		if err != nil {
			checkMessage(t, err)
			if next = m; !bytes.Equal(saved(t, m), file) {
				t.Fatalf("despite the error %v, the model changed", err)
			}
		}
		m = next
		checkModel(t, m, queries)
		checkWeights(t, m)
		checkSameBits(t, "after a change to its original", checkModel(t, clone, queries), cloned)
	}
	if roomForJitter(m) {
		checkRoundTrip(t, m)
	}
}

// The kinds of step.
const (
	addRows = iota
	removeRows
	relearn
	interrupt
	reload
	takeMember
	approximate
	stepKinds
)

// step changes m, or makes another model of it, as the next bytes say.
func step(t *testing.T, m *gp.Model, s *source, r *reader) (*gp.Model, error) {
	switch s.byte() % stepKinds {
	case addRows:
		return m, m.Add(r.rows(1 + s.byte()%7))
	case removeRows:
		held, _ := m.Dims()
		count, first := 1+s.byte()%(held+1), s.byte()
		var rows []int
		for i := range min(count, held) {
			rows = append(rows, (first+i)%held)
		}
		return m, m.Remove(rows...)
	case relearn:
		return m, m.Relearn(t.Context())
	case interrupt:
		return m, m.Relearn(endingAfter(t, s.byte()))
	case reload:
		return gp.Restore(t.Context(), m.Snapshot())
	case takeMember:
		members, _ := m.Members()
		return oneOf(s, members...), nil
	default:
		return m.Approximate(t.Context(), 1+s.byte()%8)
	}
}

// An endingContext is cancelled once it has been looked at so often.
type endingContext struct {
	context.Context
	cancel func()
	looks  atomic.Int64
}

func endingAfter(t *testing.T, looks int) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	c := &endingContext{Context: ctx, cancel: cancel}
	c.looks.Store(int64(looks))
	return c
}

func (c *endingContext) Err() error {
	if c.looks.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

// checkWeights wants the members to be a probability distribution, but for
// those that are too improbable to count.
func checkWeights(t *testing.T, m *gp.Model) {
	t.Helper()
	_, weights := m.Members()
	total := 0.0
	for _, w := range weights {
		total += w
	}
	if !(math.Abs(total-1) <= 1e-10*float64(len(m.Snapshot().Members))) || slices.Min(weights) <= 0 {
		t.Fatalf("the members have the weights %v", weights)
	}
}
