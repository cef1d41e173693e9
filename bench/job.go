package bench

import (
	"time"

	"github.com/krige/krige/linalg/simd"
)

// A Job is work that is ready to be timed.
type Job struct {
	Problem *Problem

	Run   func() error
	Reset func() error // comes before each Run and is not timed; may be nil

	// Check returns an error unless the last Run gave the right result.
	Check func() error
	// Result returns the numbers of the last Run that another library should
	// match. It is nil if there are none.
	Result func() []float64

	// Flops and Bytes are the textbook counts of the arithmetic of a Run, and of
	// what it must read and write. Either is 0 where it says nothing.
	Flops, Bytes float64
}

// A Timer runs work once, and again until it has taken least, and returns the
// mean time of a run in seconds.
type Timer func(least time.Duration) (seconds float64, err error)

// Time is the job's [Timer].
func (j *Job) Time(least time.Duration) (seconds float64, err error) {
	var timed time.Duration
	runs := 0
	// A coarse clock may not have moved yet.
	for start := time.Now(); timed == 0 || time.Since(start) < least; {
		batch := 1 + runs/4 // so that reading the clock costs nothing
		if j.Reset != nil {
			batch = 1
			if err := j.Reset(); err != nil {
				return 0, err
			}
		}
		began := time.Now()
		for range batch {
			if err := j.Run(); err != nil {
				return 0, err
			}
		}
		timed += time.Since(began)
		runs += batch
	}
	return timed.Seconds() / float64(runs), nil
}

// A Schedule says how long to time.
type Schedule struct {
	Rounds int
	Round  time.Duration // the least time of a round
	Budget time.Duration // a timer that has taken this long gets no third round or later
}

// DefaultSchedule returns rounds long enough to hold their share of garbage
// collection, and enough of them that one is likely to be undisturbed.
func DefaultSchedule() Schedule {
	return Schedule{Rounds: 5, Round: 20 * time.Millisecond, Budget: time.Second}
}

// Best gives the timers their rounds in turn, so that a drift in the machine's
// speed reaches all alike, and returns the seconds of each one's best round.
func (s Schedule) Best(timers ...Timer) ([]float64, error) {
	best := make([]float64, len(timers))
	spent := make([]time.Duration, len(timers))
	for round := range s.Rounds {
		for i, timer := range timers {
			// A first round pays for fresh memory, so all but the slowest get a second.
			if spent[i] > s.Budget && (round > 1 || spent[i]/4 > s.Budget) {
				continue
			}
			start := time.Now()
			seconds, err := timer(s.Round)
			if err != nil {
				return nil, err
			}
			spent[i] += time.Since(start)
			if round == 0 || seconds < best[i] {
				best[i] = seconds
			}
		}
	}
	return best, nil
}

// FMALimit measures the flops a second of one core that does nothing but
// multiply-adds, at the vector width of the back end in use.
func (s Schedule) FMALimit() float64 {
	var flops float64
	seconds := s.bestOf(func() { flops = simd.Peak(10_000) })
	return flops / seconds
}

// MemoryBound measures the seconds of a plain copy that reads and writes this
// many bytes in all, in whichever cache holds them.
func (s Schedule) MemoryBound(bytes float64) float64 {
	from, to := make([]byte, int(bytes/2)), make([]byte, int(bytes/2))
	for i := range from {
		from[i] = 1 // pages that were never written are all the same page
	}
	return s.bestOf(func() { copy(to, from) })
}

func (s Schedule) bestOf(work func()) (seconds float64) {
	job := Job{Run: func() error { work(); return nil }}
	best, _ := s.Best(job.Time) // the job cannot fail
	return best[0]
}
