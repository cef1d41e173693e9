package gp

import "sync/atomic"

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
	ownsData atomic.Bool // no clone shares the data, so Refit may write over them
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
	// Up to so many rows, the members keep their solvers and fit the limit on memory.
	// It is 0 until Add has worked it out.
	plannedRows int
	findings
}

func (m *Model) fitted() bool { return m != nil && len(m.members) > 0 }
