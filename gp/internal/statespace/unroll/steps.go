package main

import (
	"fmt"
	"slices"
)

// The steps are those that method.go describes. With a single term, h picks the
// first state, so the first element of T is noise/S and needs no subtraction.

// filter writes the filter of target 0 and, if asked, of target 1 beside it.
func (w *writer) filter(two bool) {
	states, heads, moment := w.states(), w.heads(), w.moment("m", "p")
	w.tracks("forward", "0", len(moment))
	for k, t := range w.terms() {
		w.let(element("q", k), fmt.Sprintf("(*[%d]track)(b.q[terms[%d].qAt:])", len(t)*(len(t)+1)/2, k))
	}
	w.end(":=")
	second := each(states, named("n"))
	if two {
		w.linef("yTwo, innovationsTwo, outTwo := &b.y[1], &b.innovation[1], (*[%d]track)(b.forward[%d:])", len(states), len(moment))
		for i, n := range second {
			w.let(n, fmt.Sprintf("outTwo[%d][0]", i))
		}
	}
	w.forward(moment, "0")
	w.moveVector("m", false)
	if len(states) <= 2 && len(heads) == 1 {
		w.moveAtOnce()
	} else {
		w.moveMatrix("p", false)
	}

	cross := row("p", 0)
	if len(heads) > 1 {
		cross = named("u")
		for _, i := range states {
			w.let(cross(i), sum(each(heads, row("p", i))))
		}
		w.end(":=")
	}
	w.linef("precision, kept, innovation := 0.0, 1.0, y[i] - %s", grouped(each(heads, named("m"))))
	w.linef("if noise := b.noise[i]; noise != unobserved {")
	w.linef("precision = 1 / (%s)\nkept = noise * precision\n}", sum(append(each(heads, cross), "noise")))
	w.linef("b.precision[i], b.kept[i], innovations[i] = precision, kept, innovation")
	for _, i := range states {
		w.let(element("k", i), cross(i)+"*precision")
	}
	w.end(":=")
	for _, i := range states {
		w.let(element("m", i), fmt.Sprintf("m%d + k%[1]d*innovation", i))
		w.let(fmt.Sprintf("gain[%d][i]", i), element("k", i))
	}
	w.end("=")
	for _, i := range slices.Backward(states) { // a row of P·h is needed by those below
		for j := range i + 1 {
			if p := element("p", i, j); j == 0 && len(heads) == 1 {
				w.let(p, p+"*kept")
			} else {
				w.let(p, fmt.Sprintf("%s - k%d*%s", p, i, cross(j)))
			}
		}
		w.end("=")
	}
	w.record(moment, "i+1")
	if two {
		w.applyMove("n", false)
		w.linef("innovation = yTwo[i] - %s", grouped(each(heads, named("n"))))
		w.linef("innovationsTwo[i] = innovation")
		for i, n := range second {
			w.linef("%s += k%d * innovation\noutTwo[%[2]d][i+1] = %[1]s", n, i)
		}
	}
	w.linef("}")
}

func (w *writer) filterVector() {
	mean := each(w.states(), named("m"))
	w.tracks("forward", "target", len(mean))
	w.forward(mean, "target")
	w.moveVector("m", false)
	w.linef("innovation := y[i] - %s", grouped(each(w.heads(), named("m"))))
	for i, m := range mean {
		w.let(m, fmt.Sprintf("%s + gain[%d][i]*innovation", m, i))
	}
	w.let("innovations[i]", "innovation")
	w.end("=")
	w.record(mean, "i+1")
	w.linef("}")
}

// forward opens a loop over the steps, with variables from the first column.
func (w *writer) forward(variables []string, target string) {
	w.linef("y := &b.y[%s]", target)
	for k, v := range variables {
		w.let(v, fmt.Sprintf("out[%d][0]", k))
	}
	w.end(":=")
	w.linef("for i := range min(b.steps, blockSteps) {")
}

func (w *writer) smooth() {
	moment := w.moment("r", "n")
	w.backward(moment, "0", func() {
		w.absorbVector()
		if len(w.shape) == 1 {
			w.absorbOne()
		} else {
			w.absorbSum()
		}
		w.record(moment, "i")
		w.moveVector("r", true)
		w.moveMatrix("n", true)
	})
}

func (w *writer) smoothVector() {
	r := each(w.states(), named("r"))
	w.backward(r, "target", func() {
		w.absorbVector()
		w.record(r, "i")
		w.moveVector("r", true)
	})
}

// backward writes a loop that takes variables from the carry back over the steps.
func (w *writer) backward(variables []string, target string, step func()) {
	const (
		registers = 10 // that are left for them
		loop      = "i := min(hi, blockSteps) - 1; i >= max(lo, 0); i--"
	)
	w.tracks("adjoint", target, len(variables))
	w.linef("weights, carry := &b.weight[%s], (*[%d]float64)(b.carry[at:])", target, len(variables))
	// More variables than registers are better passed on through the carry.
	if len(variables) > registers {
		w.linef("for %s {", loop)
		w.throughCarry(variables, step)
		w.linef("}")
		return
	}
	w.throughCarry(variables, func() {
		w.linef("for %s {", loop)
		step()
		w.linef("}")
	})
}

// throughCarry loads variables from the carry, and stores them after body.
func (w *writer) throughCarry(variables []string, body func()) {
	for k, v := range variables {
		w.let(v, fmt.Sprintf("carry[%d]", k))
	}
	w.end(":=")
	body()
	for k, v := range variables {
		w.let(fmt.Sprintf("carry[%d]", k), v)
	}
	w.end("=")
}

// absorbVector loads the gain, and takes r back over a reading.
func (w *writer) absorbVector() {
	states, gain := w.states(), named("k")
	for _, i := range states {
		w.let(gain(i), fmt.Sprintf("gain[%d][i]", i))
	}
	w.let("precision", "b.precision[i]")
	w.end(":=")
	if len(w.shape) == 1 {
		w.linef("kept, pull := b.kept[i], precision*innovations[i]%s", with("-", products(states[1:], gain, named("r"))))
		w.linef("weights[i], r0 = pull-k0*r0, kept*r0+pull")
	} else {
		w.linef("weight := precision*innovations[i]%s", with("-", products(states, gain, named("r"))))
		w.let("weights[i]", "weight")
		for _, r := range each(w.heads(), named("r")) {
			w.let(r, r+" + weight")
		}
		w.end("=")
	}
}

// absorbOne takes the N of a single term back over a reading.
func (w *writer) absorbOne() {
	states, gain := w.states(), named("k")
	rest := states[1:]
	if len(rest) == 0 {
		w.linef("b.inverse[i], n00 = precision+k0*(k0*n00), kept*kept*n00+precision")
		return
	}
	for _, i := range states {
		w.let(element("g", i), sum(products(rest, gain, row("n", i))))
	}
	w.end(":=")
	w.linef("b.inverse[i] = precision + k0*(k0*n00+2*g0)%s", with("+", products(rest, gain, named("g"))))
	for _, i := range states {
		w.let(element("n", i, 0), fmt.Sprintf("kept*n%d0 - g%[1]d", i))
	}
	w.end("=")
	w.linef("n00 = precision + kept*n00%s", with("-", products(rest, gain, row("n", 0))))
}

// absorbSum is absorbOne for several terms. It rounds N·T before Tᵀ meets it.
// Multiplied out, TᵀN·T would cancel where the noise is small and the state still vague.
func (w *writer) absorbSum() {
	states, heads, gain := w.states(), w.heads(), named("k")
	for _, i := range states {
		w.let(element("g", i), sum(products(states, gain, row("n", i))))
	}
	w.end(":=")
	w.linef("b.inverse[i] = precision%s", with("+", products(states, gain, named("g"))))
	for _, j := range heads {
		column := func(i int) string { return element("t", i, j) } // of N·T
		for _, i := range states {
			w.let(column(i), fmt.Sprintf("%s - g%d", symmetric("n", i, j), i))
		}
		w.end(":=")
		w.linef("s%d := %s - precision", j, sum(products(states, gain, column)))
	}
	for _, j := range heads {
		for _, i := range states {
			switch n := symmetric("n", i, j); {
			case !slices.Contains(heads, i):
				w.let(n, element("t", i, j))
			case i == j:
				w.let(n, fmt.Sprintf("t%d%[1]d - s%[1]d", j))
			case i > j:
				w.let(n, fmt.Sprintf("((t%d%d - s%[2]d) + (t%[2]d%[1]d - s%[1]d)) / 2", i, j))
			}
		}
		w.end("=")
	}
}

// transition returns a row of A, or backward of Aᵀ.
func transition(i int, backward bool) vector {
	if backward {
		return func(j int) string { return element("a", j, i) }
	}
	return func(j int) string { return element("a", i, j) }
}

// moveVector loads A, and takes x to A·x, or backward to Aᵀx.
func (w *writer) moveVector(x string, backward bool) {
	for k, t := range w.terms() {
		for i := range len(t) * len(t) {
			w.let(element("a", t[i/len(t)], t[i%len(t)]), fmt.Sprintf("a%d[%d][i]", k, i))
		}
		w.end(":=")
	}
	w.applyMove(x, backward)
}

// applyMove is moveVector with an A that is loaded.
func (w *writer) applyMove(x string, backward bool) {
	for _, i := range w.states() {
		w.let(element(x, i), sum(products(w.termOf(i), transition(i, backward), named(x))))
	}
	w.end("=")
}

// moveMatrix takes X to A·X·Aᵀ + Q, or backward to AᵀX·A.
func (w *writer) moveMatrix(matrix string, backward bool) {
	a := func(i int) vector { return transition(i, backward) }
	for k, t := range w.terms() {
		for _, i := range t {
			for j := range t[len(t)-1] + 1 {
				w.let(element("x", i, j), sum(products(t, a(i), row(matrix, j))))
			}
			w.end(":=")
		}
		for _, i := range t {
			for j := range i + 1 {
				terms := products(w.termOf(j), named(element("x", i)), a(j))
				if r, c := i-t[0], j-t[0]; c >= 0 && !backward {
					terms = slices.Insert(terms, 0, fmt.Sprintf("q%d[%d][i]", k, r*(r+1)/2+c))
				}
				w.let(element(matrix, i, j), sum(terms))
			}
			w.end("=")
		}
	}
}

// moveAtOnce is the forward moveMatrix for one term of up to two states, whose
// time goes in waiting for the step before. The products of A with A need not wait.
func (w *writer) moveAtOnce() {
	states := w.states()
	for _, i := range states {
		for j := range i + 1 {
			terms := []string{fmt.Sprintf("q0[%d][i]", i+j)}
			for _, k := range states {
				for l := range k + 1 {
					factor := []string{fmt.Sprintf("a%d%d*a%d%d", i, k, j, l), fmt.Sprintf("a%d%d*a%d%d", i, l, j, k)}
					terms = append(terms, grouped(factor[:1+k-l])+"*"+element("p", k, l))
				}
			}
			w.let(element("p", i, j), sum(terms))
		}
	}
	w.end("=")
}

// moment returns the names of a moment's values, in the order of its storage.
func (w *writer) moment(x, matrix string) []string {
	names := each(w.states(), named(x))
	for _, i := range w.states() {
		names = append(names, each(span(0, i+1), row(matrix, i))...)
	}
	return names
}

// tracks declares those of A, of the gain and of the result as arrays, which
// spares the loop all checks of bounds.
func (w *writer) tracks(result, target string, count int) {
	w.linef("at, innovations := b.model.vectorAt(%s), &b.innovation[%[1]s]", target)
	w.linef("terms, gain, out := b.model.terms, (*[%d]track)(b.gain), (*[%d]track)(b.%s[at:])", len(w.states()), count, result)
	for k, size := range w.shape {
		w.let(element("a", k), fmt.Sprintf("(*[%d]track)(b.a[terms[%d].aAt:])", size*size, k))
	}
	w.end(":=")
}

// record stores a moment in a column of the result.
func (w *writer) record(moment []string, column string) {
	for k, v := range moment {
		if w.let(fmt.Sprintf("out[%d][%s]", k, column), v); k%7 == 6 {
			w.end("=")
		}
	}
	w.end("=")
}
