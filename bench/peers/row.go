package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
)

// A peer is what krige is timed against: another library, or krige itself on
// one thread or on other work.
type peer struct {
	name, library string
	python        bool
	instead       func(*bench.Case) // changes the work, or is nil
}

func pythonPeer(name string) peer { return peer{name: name, library: name, python: true} }

var (
	openBLAS    = pythonPeer("OpenBLAS")
	scikitLearn = pythonPeer("scikit-learn")
	george      = pythonPeer("george")
	celerite2   = pythonPeer("celerite2")
	lombScargle = pythonPeer("lombscargle")
	pandas      = pythonPeer("pandas")
	gonum       = peer{name: "gonum", library: wire.Gonum}
)

// A row is a piece of work, its peers, and the least and the hoped-for speed of krige.
type row struct {
	bench.Case
	threads       int // of krige; 0 is one
	peers         []peer
	floor, target goal
}

func (r row) threadCount() int { return max(r.threads, 1) }

// subject returns the way in which krige does the work.
func (r row) subject() peer {
	if slices.Contains([]bench.Op{wire.Read, wire.Survey, wire.Curve}, r.Op) {
		return peer{name: "krige", library: wire.Command}
	}
	return peer{name: "krige", library: wire.Krige}
}

// name is what tables show and patterns match. No two rows of a suite share one.
func (r row) name() string {
	words := []string{string(r.Op), r.Kernel, fmt.Sprint("d=", r.Inputs), fmt.Sprint("n=", r.N)}
	if r.M > 0 {
		words = append(words, fmt.Sprint("m=", r.M))
	}
	if r.threads > 1 {
		words = append(words, fmt.Sprint("threads=", r.threads))
	}
	return strings.Join(append(words, r.Traits()...), " ")
}

// A result is a row that has been measured.
type result struct {
	row
	measurement
}

// fastest returns the fastest peer, or the zero timing if there is none.
func (r result) fastest() timing {
	if len(r.Peers) == 0 {
		return timing{}
	}
	return slices.MinFunc(r.Peers, func(a, b timing) int { return cmp.Compare(a.Seconds, b.Seconds) })
}

// ratio returns how many times as fast krige is as its fastest peer, or 0.
func (r result) ratio() float64 { return r.fastest().Seconds / r.Krige.Seconds }

// share returns krige's speed as a share of the tighter bound, or 0.
func (r result) share() float64 { return max(r.FlopSeconds, r.CopySeconds) / r.Krige.Seconds }

// numbersHeld returns krige's peak memory in units of n² numbers.
func (r result) numbersHeld() float64 { return r.Krige.Memory / 8 / float64(r.N) / float64(r.N) }

// A goal is a demand on a result. The zero value makes none.
type goal struct {
	text  string
	holds func(result) bool
}

func times(ratio float64) goal {
	return goal{fmt.Sprintf("%g×", ratio), func(r result) bool { return r.ratio() >= ratio }}
}

func percent(share float64) goal {
	return goal{fmt.Sprintf("%g%%", share), func(r result) bool { return 100*r.share() >= share }}
}

func (g goal) or(other goal) goal {
	return goal{g.text + " or " + other.text, func(r result) bool { return g.holds(r) || other.holds(r) }}
}

func (g goal) and(other goal) goal {
	return goal{g.text + " and " + other.text, func(r result) bool { return g.holds(r) && other.holds(r) }}
}

func (g goal) missedBy(r result) bool { return g.holds != nil && !g.holds(r) }
