package main

import (
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
)

// A timing is what one contender took.
type timing struct {
	Name    string
	Seconds float64
	Memory  float64 `json:",omitempty"` // peak bytes
	// Lead is how far krige's learned log likelihood lies above this peer's.
	Lead float64 `json:",omitempty"`
}

// A measurement is the outcome of a row.
type measurement struct {
	Krige timing
	Peers []timing `json:",omitempty"`
	// FlopSeconds is what the work would take at the FMA limit.
	FlopSeconds float64 `json:",omitempty"`
	// CopySeconds is what a plain copy takes to move as many bytes as the work must.
	CopySeconds float64 `json:",omitempty"`
}

// A contender is a library with its job prepared.
type contender struct {
	peer
	*process
	prepared wire.Reply
}

func (c contender) do(what string) (wire.Reply, error) {
	return c.ask(wire.Request{Do: what, Library: c.library})
}

// timer returns the timer of wire.Time or wire.Peak.
func (c contender) timer(what string) bench.Timer {
	return func(least time.Duration) (float64, error) {
		reply, err := c.ask(wire.Request{Do: what, Library: c.library, Least: least.Seconds()})
		return reply.Seconds, err
	}
}

// A meter measures rows.
type meter struct {
	*launcher
	schedule bench.Schedule
	data     string // the folder of the real data
}

// A machine describes a platform.
type machine struct {
	About string
	Limit float64 // flops a second of one core
}

// describe measures a platform's limit, and names its libraries.
func (m *meter) describe(on platform) (machine, error) {
	worker, err := m.goWorker(on, wire.Krige, 1)
	if err != nil {
		return machine{}, err
	}
	defer worker.stop()
	own, err := worker.ask(wire.Request{Do: wire.Describe})
	if err != nil {
		return machine{}, err
	}
	if m.python != "" {
		python, err := m.pythonWorker(on)
		if err != nil {
			return machine{}, err
		}
		others, err := python.ask(wire.Request{Do: wire.Describe})
		if err != nil {
			return machine{}, err
		}
		own.About += "; " + others.About
	}
	return machine{own.About, own.Limit}, nil
}

// measure times krige and the row's peers in alternating rounds, and fails
// unless their results agree.
func (m *meter) measure(on platform, r row) (measurement, error) {
	field, err := m.enter(on, r)
	for _, c := range field {
		if !c.python {
			defer c.stop()
		}
	}
	if err != nil {
		return measurement{}, err
	}
	var timers []bench.Timer
	for _, c := range field {
		timers = append(timers, c.timer(wire.Time))
	}
	// The limit takes its turn too, since a core's clock drifts by a tenth within minutes.
	seconds, err := m.schedule.Best(append(timers, field[0].timer(wire.Peak))...)
	if err != nil {
		return measurement{}, err
	}
	timings, err := finish(r.Op, field, seconds)
	if err != nil {
		return measurement{}, err
	}
	cost := field[0].prepared
	result := measurement{Krige: timings[0], Peers: timings[1:], FlopSeconds: cost.Flops * seconds[len(field)] / float64(r.threadCount())}
	if cost.Bytes > 0 {
		result.CopySeconds = bench.Schedule{Rounds: 3, Round: m.schedule.Round / 10, Budget: m.schedule.Budget}.MemoryBound(cost.Bytes)
	}
	return result, nil
}

// enter prepares krige, then each peer that can do the work. Even after an
// error it returns those that have started.
func (m *meter) enter(on platform, r row) (field []contender, err error) {
	work := r.Case
	if work.File != "" {
		work.File = filepath.Join(m.data, work.File)
	}
	shared := false
	for i, p := range append([]peer{r.subject()}, r.peers...) {
		c := contender{peer: p}
		request := wire.Request{Do: wire.Prepare, Library: p.library, Case: work}
		if p.instead != nil {
			p.instead(&request.Case)
		}
		switch {
		case p.python && (m.python == "" || !on.hasPython()):
			continue
		case p.python:
			c.process, err = m.pythonWorker(on)
			if err == nil && !shared { // the one worker keeps the inputs for its other libraries
				var reply wire.Reply
				reply, err = field[0].do(wire.Share)
				request.Inputs, shared = &reply.Inputs, true
			}
		case i == 0:
			c.process, err = m.goWorker(on, p.library, r.threadCount())
		default:
			c.process, err = m.goWorker(on, p.library, 1)
		}
		if err != nil {
			return field, err
		}
		if c.prepared, err = c.ask(request); !c.prepared.Declined {
			field = append(field, c)
		}
		if err != nil {
			return field, err
		}
	}
	return field, nil
}

// finish collects the results, and compares each peer's with krige's.
func finish(op bench.Op, field []contender, seconds []float64) (timings []timing, err error) {
	var own []float64
	for i, c := range field {
		reply, err := c.do(wire.Finish)
		if err != nil {
			return nil, err
		}
		t := timing{Name: c.name, Seconds: seconds[i], Memory: reply.Memory}
		switch {
		case i == 0:
			own = reply.Values
		case c.instead != nil: // other work has another result
		case op == bench.Bayes: // the priors differ, and so do the posteriors
		case op == bench.Learn: // optimisers may end at different optima
			t.Lead = own[0] - reply.Values[0]
		default:
			if err := agree(own, reply.Values, tolerance(op)); err != nil {
				return nil, fmt.Errorf("%s disagrees: %w", c.name, err)
			}
		}
		timings = append(timings, t)
	}
	return timings, nil
}

// tolerance returns how far two results may differ, as a share of 1 + |value|.
func tolerance(op bench.Op) float64 {
	switch op {
	case bench.Period:
		return 1e-5 // a few steps of a grid of a million, to which the peer is confined
	case bench.Cond:
		return 0.5 // two searches for the largest column may end at different ones
	}
	// Rounding, times a condition number of up to 10⁸, times the size of the
	// terms that cancel in a small result.
	return 1e-6
}

func agree(own, other []float64, tolerance float64) error {
	if len(own) != len(other) {
		return fmt.Errorf("it gives %d values, and krige %d", len(other), len(own))
	}
	for i, v := range own {
		if !(math.Abs(v-other[i]) <= tolerance*(1+math.Abs(v))) {
			return fmt.Errorf("value %d is %v, and krige's %v", i, other[i], v)
		}
	}
	return nil
}
