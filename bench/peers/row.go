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

// then names a reader for the library that fits what it has read.
func (p peer) then(fitter peer) peer {
	p.name += " and " + fitter.name
	return p
}

var (
	openBLAS    = pythonPeer("OpenBLAS")
	scikitLearn = pythonPeer("scikit-learn")
	george      = pythonPeer("george")
	celerite2   = pythonPeer("celerite2")
	astropy     = pythonPeer("astropy")
	pandas      = pythonPeer("pandas")
	pyarrow     = pythonPeer("pyarrow")
	emcee       = peer{name: "emcee on george", library: george.library, python: true}
	gonum       = peer{name: "gonum", library: wire.Gonum}
	gstat       = peer{name: "gstat", library: wire.Gstat}
)

// peersFor returns every library of the work's field. No row picks its own, so
// none can leave out the fastest. A library declines what it cannot do.
func peersFor(c bench.Case) []peer {
	const longestDenseSeries = 100
	switch {
	case slices.Contains(bench.Algebra(), c.Op):
		return []peer{openBLAS, gonum}
	case c.Op == bench.Batch:
		return []peer{openBLAS}
	case c.Neighbours > 0:
		return nil // gstat.R times the one peer that can be installed
	case c.Op == wire.Meuse:
		return []peer{gstat}
	case c.Op == wire.Read:
		return []peer{pandas, pyarrow}
	case c.Op == wire.ReadFit:
		return []peer{pandas.then(celerite2), pyarrow.then(celerite2)}
	case c.Op == bench.Bayes:
		return []peer{emcee}
	case c.Op == bench.Period:
		return []peer{astropy}
	case c.N > longestDenseSeries && (c.Series || c.File != "" && c.Inputs == 1):
		// A dense peer is no rival here. Where celerite2 declines, it would flatter krige.
		return []peer{celerite2}
	}
	return []peer{scikitLearn, george, celerite2, openBLAS}
}

// A row is a piece of work and its peers.
type row struct {
	bench.Case
	threads int // of krige; 0 is one
	peers   []peer
}

// against returns a row for each case, with all the peers for it.
func against(cases ...bench.Case) (rows []row) {
	for _, c := range cases {
		rows = append(rows, row{Case: c, peers: peersFor(c)})
	}
	return rows
}

func (r row) threadCount() int { return max(r.threads, 1) }

// subject returns the way in which krige does the work.
func (r row) subject() peer {
	if slices.Contains([]bench.Op{wire.Read, wire.ReadFit, wire.Survey, wire.Curve, wire.Choose}, r.Op) {
		return peer{name: "krige", library: wire.Command}
	}
	return peer{name: "krige", library: wire.Krige}
}

// hasRivals reports whether the row's peers are other libraries than krige.
func (r row) hasRivals() bool {
	return slices.ContainsFunc(r.peers, func(p peer) bool { return p.library != r.subject().library })
}

// name is what patterns match. No two rows of a suite share one.
func (r row) name() string {
	words := []string{string(r.Op), r.shortKernel(), fmt.Sprint("d=", r.Inputs), fmt.Sprint("n=", r.N)}
	if r.M > 0 {
		words = append(words, fmt.Sprint("m=", r.M))
	}
	if r.threads > 1 {
		words = append(words, fmt.Sprint("threads=", r.threads))
	}
	return strings.Join(append(words, r.Traits()...), " ")
}

// shortKernel returns the kernel, with a sum of like terms as their count.
func (r row) shortKernel() string {
	terms := strings.Split(r.Kernel, "+")
	if count := len(terms); count > 1 && len(slices.Compact(terms)) == 1 {
		return fmt.Sprint(count, "×", terms[0])
	}
	return r.Kernel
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
