package learn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

// A WarningKind says what a [Warning] is about.
type WarningKind int

// The kinds of warning.
const (
	FewRows       WarningKind = iota // there are under two rows for each learned value
	ConstantY                        // y does not vary
	AllNoise                         // the kernel does no better than noise alone
	NoConvergence                    // the best descent ran out of steps
	AtBound                          // a value lies at one of its bounds
	ShortScan                        // the scan for a period stopped short of possible ones
	NoPeriod                         // a learned period is none that the data repeat with
)

// A Warning is something that a user should know about the values found.
type Warning struct {
	Kind  WarningKind
	Value string // the name of the value that it concerns, or ""
	Input int    // the input that the value applies to, if there are several, or -1
	// Subject is the value in words, and Message the rest of the sentence.
	Subject, Message string
}

// Text returns the warning in words. It asks inputName what to call an input,
// counted from 0, such as "input 2 (depth)".
func (w Warning) Text(inputName func(int) string) string {
	switch {
	case w.Subject == "":
		return w.Message
	case w.Input < 0:
		return w.Subject + " " + w.Message
	}
	return w.Subject + " for " + inputName(w.Input) + " " + w.Message
}

// significant is a gain in log likelihood that a fit to pure noise seldom makes.
const significant = 2

// warnings returns those for the best values, which have the given log likelihood.
func (s *search) warnings(values []float64, logLikelihood float64) (warnings []Warning) {
	add := func(kind WarningKind, message string) {
		warnings = append(warnings, Warning{Kind: kind, Input: -1, Message: message})
	}
	gain := logLikelihood - s.space.handicap(s.best.X()) - s.data.noiseLikelihood(s.data.noiseRows(s.problem.Noise))
	// The weights of the noise's shape do not count, since their penalty settles them.
	learned := len(slices.DeleteFunc(slices.Clone(s.space.axes), func(a axis) bool { return a.Kind == param.NoiseShape }))
	switch rows := s.data.x.Rows; {
	case rows < 2*learned:
		add(FewRows, fmt.Sprintf("too few points: %s cannot settle %s; give some of them, or add data",
			phrase.Plural(rows, "row"), phrase.Plural(learned, "learned value")))
	case s.data.constant:
		add(ConstantY, "y does not vary, so there is nothing to learn from")
	case gain < significant:
		add(AllNoise, "the data look like all noise: the kernel explains them no better than independent scatter does")
	}
	if s.data.constant {
		return warnings
	}
	if !s.best.Done(s.tolerance) {
		add(NoConvergence, "no convergence: the likelihood was still rising when learning stopped")
	}
	for i := range s.space.axes {
		note := func(kind WarningKind, message string) {
			if message != "" {
				warnings = append(warnings, s.space.warning(kind, &s.space.axes[i], message))
			}
		}
		note(AtBound, s.boundMessage(&s.space.axes[i], values[i]))
		if s.space.axes[i].isPeriod() {
			reason := s.whyNoPeriod(i, values, logLikelihood)
			if reason != "" {
				note(NoPeriod, "is not one that the data repeat with: "+reason)
			}
			note(ShortScan, s.scanMessage(i, reason != "" || gain < significant))
		}
	}
	return warnings
}

// boundMessage says that a value is at a bound, and what that may mean, or returns "".
// Under a prior only the user's bounds are worth a word: the prior falls away long
// before the others.
func (s *search) boundMessage(a *axis, value float64) string {
	if a.Lo == a.Hi || value != a.Lo && value != a.Hi || !a.Ranged && (s.problem.Bayes || a.Kind == param.Angle) {
		return ""
	}
	side, hint := "upper", ""
	if value == a.Lo {
		side = "lower"
	}
	switch {
	case a.Ranged:
		hint = ": the best value may lie outside the range given"
	case a.Kind == param.NoiseVariance && value == a.Lo && s.data.yErr != nil:
		hint = ": the error bars account for all the scatter"
	case a.Kind == param.NoiseVariance && value == a.Lo:
		hint = ": the data look free of noise"
	case a.Kind == param.Variance && value == a.Lo:
		hint = ": the term adds nothing"
	case a.Kind == param.Length && value == a.Hi:
		hint = ": the term does not vary with that input"
	}
	return fmt.Sprintf("is at its %s bound, %.4g%s", side, value, hint)
}

// scanMessage says that the scan for a period stopped short, or returns "". On
// uneven times every scan does. So that is said only if it missed part of the
// user's range or periods that the usual gap resolves, or if it found nothing.
func (s *search) scanMessage(i int, foundNothing bool) string {
	a := &s.space.axes[i]
	b, scanned := s.scanned[i]
	switch {
	case !scanned || a.Kind != param.Period || b.shortest <= a.Lo && (a.Ranged || s.data.spreadOf([]int{b.input}).step > 0):
		return ""
	case a.Ranged:
		return fmt.Sprintf("has a range that is too wide to scan: periods under %.4g were not tried; narrow it, or raise the effort", b.shortest)
	case foundNothing || b.shortest > a.finest:
		return fmt.Sprintf("may be too short for the scan: periods under %.4g were not tried; give a range, or raise the effort", b.shortest)
	}
	return ""
}

// whyNoPeriod returns the reason why the data do not repeat with the learned
// period of axis i, or "" if they do.
func (s *search) whyNoPeriod(i int, values []float64, logLikelihood float64) string {
	a := &s.space.axes[i]
	damping := cmp.Or(a.GivenPartner, math.Inf(1))
	if a.Partner != 0 {
		damping = values[i+a.Partner]
	}
	switch {
	case a.Kind == param.Resonance && damping < 0.5:
		return "with a quality under 1/2 the term does not oscillate"
	case a.Kind == param.Period && math.Pi*damping/values[i] < 0.5: // the quality of an oscillator that fades as fast
		return "the term fades long before it repeats"
	case a.Cycles(values[i]) < 0.5:
		return "the data span less than half of it"
	}
	for _, j := range s.space.siblings(a, eval.KindPhaseLength) {
		// A row is correlated with those in a window of about 0.4 lengths of a cycle.
		// Unless that is narrow and seldom seen twice, cycles are being compared.
		if window := 0.4 * values[j]; window < 0.1 && window*s.data.occupied(a.parameter.Inputs[0], window*values[i]) < 1.5 {
			return "the length is so short that the term only picks out single readings, or clusters of them"
		}
		if a.Inputs == 1 && s.unrolledLikelihood(i, j, values) > logLikelihood-handicap(a.Cycles(values[i]))-significant {
			return "the same kernel without repeats explains the data about as well"
		}
	}
	return ""
}

// occupied cuts an input into cells of the given width, and returns how many hold a row.
func (d *Data) occupied(input int, width float64) float64 {
	cells := d.x.Col(input)
	first := slices.Min(cells)
	for i, x := range cells {
		cells[i] = math.Floor((x - first) / width)
	}
	return float64(len(slices.Compact(order.Sorted(cells))))
}

// unrolledLikelihood returns the log likelihood with a period made so long that it
// never repeats, and the length of its leaf shortened to match. It is −∞ if that
// cannot be had cheaply; so many rows leave no doubt about a period.
func (s *search) unrolledLikelihood(period, length int, values []float64) float64 {
	if s.cost > subsetFlops {
		return math.Inf(-1)
	}
	factor := longestScanned * s.space.axes[period].Cycles(values[period])
	values = slices.Clone(values)
	values[period], values[length] = values[period]*factor, values[length]/factor
	s.spent += s.cost
	logLikelihood, err := s.objective.Eval(s.ctx, nil, values)
	if err != nil {
		return math.Inf(-1)
	}
	return logLikelihood
}

// warning returns one about an axis, whose subject is such as "the length of se number 2".
func (s *space) warning(kind WarningKind, a *axis, message string) Warning {
	w := Warning{Kind: kind, Value: a.Name, Input: -1, Subject: a.Name, Message: message}
	if a.Kind == param.NoiseVariance && len(s.noises) == 1 {
		w.Subject = "the noise variance"
	}
	p := a.parameter
	if p == nil || p.Node.Form == eval.FormCategory && len(parametersOf(p.Node, p.Kind)) > 1 {
		return w
	}
	w.Subject = fmt.Sprintf("the %v of %v", p.Role, p.Node.Name)
	namesakes := slices.DeleteFunc(s.root.Leaves(), func(leaf *eval.Node) bool { return leaf.Name != p.Node.Name })
	if len(namesakes) > 1 {
		w.Subject += fmt.Sprint(" number ", slices.Index(namesakes, p.Node)+1)
	}
	if len(p.Inputs) == 1 && s.data.x.Cols > 1 && a.Kind != param.Variance && p.Node.Param(eval.KindAngle) == nil {
		w.Input = p.Inputs[0]
	}
	return w
}

// noiseLikelihood returns the greatest log likelihood of the data as independent
// noise on top of their error bars. Each outlier has a variance of its own, and so
// has each of the given groups of kept rows, if they are enough to show one.
func (d *Data) noiseLikelihood(groups [][]int) (sum float64) {
	for _, rows := range groups {
		// The mean may fit the few rows of a level exactly, and their likelihood would have no bound.
		sum += d.whiteLikelihood(rows, len(rows) == len(d.kept) || d.levelScatter(rows) != d.scatter)
	}
	for k := range d.ignored {
		sum += d.whiteLikelihood(d.ignored[k:k+1], true)
	}
	return sum
}

// whiteLikelihood is noiseLikelihood for rows that share one variance. Unless that
// is fitted to them, it is the mean square of all the data.
func (d *Data) whiteLikelihood(rows []int, fitted bool) float64 {
	unit := d.meanSquare
	known := func(i int) float64 {
		if d.yErr == nil {
			return 0
		}
		return d.yErr[i] * d.yErr[i] / unit
	}
	level, settled := 1.0, !fitted // the noise variance, in units
	for step := 0; step < 8 && !settled; step++ {
		// Fisher scoring: a weighted mean of what each square exceeds its bar by.
		var excess, total float64
		for _, i := range rows {
			weight := 1 / ((level + known(i)) * (level + known(i)))
			excess, total = excess+weight*(d.y[i]*d.y[i]/unit-known(i)), total+weight
		}
		next := max(excess/total, level/10)
		level, settled = next, math.Abs(next-level) < 1e-6*level
	}
	sum := float64(len(rows)) * (math.Log(2*math.Pi) + math.Log(unit))
	for _, i := range rows {
		v := level + known(i)
		sum += math.Log(v) + d.y[i]*d.y[i]/unit/v
	}
	return -sum / 2
}
