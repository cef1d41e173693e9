// Package eval evaluates kernels, a block of pairs at a time, with their
// derivatives by parameters and by inputs.
//
// Each type of package kernels describes itself as a [Spec]. [Compile] turns that
// into an [Evaluator], whose tree of [Node] and [Parameter] values tells a learner
// or a solver all that it needs, so that neither compares names.
//
// The package is exported only because package gp needs it, and is no stable API.
package eval
