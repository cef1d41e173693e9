package gp

import (
	"slices"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A recipe is one of the forms that can be chosen: an answer to each question.
// The zero recipe is the plain form.
type recipe [questionCount]int

// The questions, in the order in which the search asks them.
const (
	askLogarithm = iota
	askLinear
	askNugget
	askGeometry
	askRoughness
	askCycle
	askHarmonics
	askSmoothest // se comes after the cycle, since it rules out the O(n) solver
	askCycleAlone
	askSecondScale
	askSecondCycle
	askVaryingNoise
	questionCount
)

// A question is one way in which forms differ.
type question struct {
	// costs has, for each answer, the log evidence that it must gain over the first.
	costs []float64
	// open reports whether a recipe may have its answer, which is not the first, on some data.
	open func(d *layout, r recipe) bool
}

// questions is the table of candidates. To extend it, add a row here and let
// layout.form or layout.terms heed it.
var questions = [questionCount]question{
	askLogarithm:    {[]float64{0, 2}, func(d *layout, _ recipe) bool { return d.loggable && d.unitsOpen() }},
	askLinear:       {[]float64{0, 0}, func(d *layout, _ recipe) bool { return d.cfg.Mean == nil && d.place == nil }},
	askNugget:       {[]float64{0, 0}, func(d *layout, _ recipe) bool { return d.repeats }},
	askGeometry:     {[]float64{0, 0, 0, 0}, func(d *layout, r recipe) bool { return d.allowsGeometry(r[askGeometry]) }},
	askRoughness:    {[]float64{0, 0, 0}, func(*layout, recipe) bool { return true }},
	askCycle:        {[]float64{0, 3, 3}, func(d *layout, _ recipe) bool { return len(d.numbers) == 1 && d.rows >= 12 }},
	askHarmonics:    {[]float64{0, 0, 0}, func(_ *layout, r recipe) bool { return r[askCycle] > 0 }},
	askSmoothest:    {[]float64{0, 0}, func(_ *layout, r recipe) bool { return r[askRoughness] == 0 }},
	askCycleAlone:   {[]float64{0, 0}, func(_ *layout, r recipe) bool { return r[askCycle] > 0 && r[askSecondScale] == 0 }},
	askSecondScale:  {[]float64{0, 1, 1}, func(d *layout, _ recipe) bool { return d.rows >= 10*(len(d.numbers)+1) }},
	askSecondCycle:  {[]float64{0, 5}, func(d *layout, r recipe) bool { return r[askCycle] > 0 && d.rows >= 50 }},
	askVaryingNoise: {[]float64{0, 4}, func(d *layout, _ recipe) bool { return d.rows >= 30 && !d.ties && d.noiseOpen() }},
}

// cycles returns the number of cycles in a recipe.
func (r recipe) cycles() int { return min(r[askCycle], 1) + r[askSecondCycle] }

// The answers on geometry. The first is a length for each input or, on the
// Earth, one length on the sphere.
const (
	oneLength = iota + 1
	ellipse
	plane // a length each for longitude and latitude
)

// A stationary is the fields that the kernels of roughnesses share.
type stationary = kernels.Matern52

// roughnesses are the answers on roughness, and secondScales those on a second term.
var (
	roughnesses = []func(stationary) kernels.Kernel{
		func(k stationary) kernels.Kernel { return k },
		func(k stationary) kernels.Kernel { return kernels.Matern32(k) },
		func(k stationary) kernels.Kernel { return kernels.Matern12(k) },
	}
	smoothest    = func(k stationary) kernels.Kernel { return kernels.SquaredExp(k) }
	secondScales = []func(stationary) kernels.Kernel{nil, roughnesses[0], roughnesses[2]}
)

// harmonics are the answers on a cycle's shape. The first is enough for a monthly
// season and for the sawtooth of a pulsating star. The others are far cheaper.
var harmonics = []int{6, 2, 1}

// The answers on a cycle. The first is that there is none.
const (
	exactCycle = iota + 1
	driftingCycle
)

// A layout is what decides which forms suit some data.
type layout struct {
	cfg                 *Config
	rows                int
	numbers, categories []int // inputs; only categories of several levels count
	place               *place
	small               bool // the place is a region that a plane can stand for

	loggable bool    // y is positive, and its range is wide enough for a logarithm to bend
	repeats  bool    // some x occurs twice
	ties     bool    // many y are equal, so that noise which varies would vanish along a chance run of them
	gap      float64 // the mean one between the values of a single input
}

// newLayout describes x. The fields that only the choice of form reads are left to it.
func newLayout(cfg *Config, x linalg.Matrix) *layout {
	in := inputs(cfg.Inputs)
	d := &layout{cfg: cfg, rows: x.Rows, numbers: in.ofKind(Number, x.Cols), place: findPlace(cfg, x)}
	for _, j := range in.ofKind(Category, x.Cols) {
		if in[j].Levels > 1 {
			d.categories = append(d.categories, j)
		}
	}
	return d
}

// unitsOpen reports whether the config gives nothing in the units of y.
func (d *layout) unitsOpen() bool {
	switch d.cfg.Mean {
	case nil, Constant, Linear, Average, Median:
		return d.cfg.Transform == "" && d.cfg.NoiseVar == kernels.Param{}
	}
	return false
}

// noiseOpen reports whether the config leaves it to the data if the noise varies.
func (d *layout) noiseOpen() bool { return !d.cfg.VaryingNoise && !d.cfg.noiseVar().IsFixed() }

func (d *layout) allowsGeometry(answer int) bool {
	if d.place != nil {
		return d.small && (answer == plane || answer == ellipse && len(d.numbers) == 2)
	}
	return len(d.numbers) == 2 && answer != plane
}

// allows reports whether a recipe suits the data, and its answers each other.
func (d *layout) allows(r recipe) bool {
	for q, answer := range r {
		if answer > 0 && !questions[q].open(d, r) {
			return false
		}
	}
	return true
}

// with returns r with another answer to one question. The answers that
// built on the old one lapse.
func (r recipe) with(question, answer int) recipe {
	next := r
	next[question] = answer
	if next[askCycle] == 0 {
		next[askHarmonics], next[askSecondCycle], next[askCycleAlone] = 0, 0, 0
	}
	if next[askRoughness] > r[askRoughness] || next.cycles() > r.cycles() {
		next[askSmoothest] = 0
	}
	if next[askCycleAlone] > 0 { // there is no term whose roughness could matter
		next[askRoughness], next[askSmoothest] = 0, 0
	}
	return next
}

// logOdds returns the logarithm of the prior odds of a recipe against the plain one.
func (r recipe) logOdds() (sum float64) {
	for q, answer := range r {
		sum -= questions[q].costs[answer]
	}
	return sum
}

// form returns the form of a recipe, given the plain one.
func (d *layout) form(plain Form, r recipe) Form {
	plain.Kernel = d.kernel(r)
	if r[askLogarithm] > 0 {
		plain.Transform = Log
	}
	if r[askLinear] > 0 {
		plain.Mean = Linear
	}
	plain.VaryingNoise = plain.VaryingNoise || r[askVaryingNoise] > 0
	return plain
}

// A term is one of the sum that a recipe's kernel is made of. Its role lets it
// hand its values on to its like in another recipe.
type term struct {
	role   string
	kernel kernels.Kernel
}

var cycleRoles = []string{"cycle", "second cycle"}

// terms returns those of a recipe, before any category.
func (d *layout) terms(r recipe) []term {
	if len(d.numbers) == 0 {
		return []term{{"main", kernels.Constant{}}}
	}
	first := roughnesses[r[askRoughness]]
	if r[askSmoothest] > 0 {
		first = smoothest
	}
	var terms []term
	if r[askCycleAlone] == 0 {
		terms = append(terms, term{"main", d.measured(first, r[askGeometry])})
	}
	if second := secondScales[r[askSecondScale]]; second != nil {
		terms = append(terms, term{"second", d.measured(second, r[askGeometry])})
	}
	for _, role := range cycleRoles[:r.cycles()] {
		var cycle kernels.Kernel = kernels.Cycle{Harmonics: harmonics[r[askHarmonics]]}
		if r[askCycle] == driftingCycle {
			cycle = kernels.Product(cycle, kernels.Matern12{})
		}
		terms = append(terms, term{role, cycle})
	}
	if r[askNugget] > 0 {
		terms = append(terms, term{"nugget", kernels.Nugget{}})
	}
	return terms
}

// kernel returns that of a recipe.
func (d *layout) kernel(r recipe) kernels.Kernel {
	var sum []kernels.Kernel
	for _, t := range d.terms(r) {
		sum = append(sum, t.kernel)
	}
	factors := []kernels.Kernel{kernels.Sum(sum...)}
	several := len(inputs(d.cfg.Inputs).ofKind(Category, len(d.cfg.Inputs))) > 1
	for _, j := range d.categories {
		var category kernels.Category
		if several {
			category.Inputs = kernels.On(j)
		}
		factors = append(factors, category)
	}
	return kernels.Product(factors...)
}

// measured returns a kernel of some roughness that measures distance by a geometry.
func (d *layout) measured(roughness func(stationary) kernels.Kernel, geometry int) kernels.Kernel {
	if d.place == nil || geometry > 0 {
		return roughness(stationary{Isotropic: geometry == oneLength, Rotated: geometry == ellipse})
	}
	globe := []int{d.place.lon, d.place.lat}
	if slices.Equal(d.numbers, globe) {
		return roughness(stationary{Sphere: true})
	}
	onGlobe := roughness(stationary{Sphere: true, Inputs: kernels.On(globe...)})
	others := slices.DeleteFunc(slices.Clone(d.numbers), func(j int) bool { return slices.Contains(globe, j) })
	if len(others) == 0 {
		return onGlobe
	}
	return kernels.Product(onGlobe, roughness(stationary{Inputs: kernels.On(others...)}))
}
