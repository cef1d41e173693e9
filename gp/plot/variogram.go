package plot

import (
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

// mostPairs bounds the pairs of rows that the variogram of a series looks at.
const mostPairs = 500_000

// variogram describes how the semivariance of the residuals grows with distance,
// and how the model expects it to.
func (s *subject) variogram() ([]chart.Panel, error) {
	if len(s.inputsOfKind(gp.Number)) == 0 {
		return nil, errors.New("a variogram needs an input that is neither a drift nor a category")
	}
	rows, outliers := s.splitOutliers(s.allRows())
	if len(outliers) > 0 {
		s.notef("%s left out", phrase.Plural(len(outliers), "outlier"))
	}
	for j, a := range s.X {
		if s.inputs[j].Kind != gp.Category && (a.hasRange() || a.Points == 1) {
			rows = s.rowsWithin(rows, j, min(a.Lo, a.Hi), max(a.Lo, a.Hi))
		}
	}
	s.splitSeries(rows, chart.MaxSeries)
	v := variogram{subject: s, space: s.space(), residuals: s.residuals()}
	if err := v.chooseCutoff(); err != nil {
		return nil, err
	}
	s.kernel.Prepare(&v.points, s.data.X, 0)
	v.variances = make([]float64, s.data.X.Rows)
	s.kernel.Diagonal(&v.workspace, v.variances, &v.points, 0)
	var layers []chart.Layer
	for _, one := range s.series {
		noise, err := s.noiseVariances(one.rows)
		if err != nil {
			return nil, err
		}
		layers = append(layers, v.layers(one, noise)...)
	}
	if slices.ContainsFunc(s.series, func(one series) bool { return countPairs(len(one.rows)) > mostPairs }) {
		s.notef("a sample of the pairs")
	}
	label := "semivariance of " + s.YLabel
	if s.logarithmic() {
		label = "semivariance of ln " + s.YLabel
	}
	_, hi := chart.Extent(layers)
	y := chart.Axis{Label: label, Hi: hi}.Padded(0.05)
	y.Lo = 0
	return []chart.Panel{{X: chart.Axis{Label: v.label, Hi: v.cutoff}.Padded(0), Y: y, Layers: layers}}, nil
}

// A variogram is what the variograms of all series share.
type variogram struct {
	*subject
	space
	cutoff    float64   // the greatest distance shown
	residuals []float64 // of each row
	variances []float64 // the kernel at each row
	points    eval.Points
	workspace eval.Workspace
	panel     [lanes]float64
}

// lanes is how many rows a kernel is evaluated on at a time.
const lanes = 8

// chooseCutoff takes a third of the diagonal of the data, as is usual, or less if
// the kernel levels off long before. It leaves room for several gaps between
// neighbours, and sorts the rows of each series by place.
func (v *variogram) chooseCutoff() error {
	const reaches, gapsShown = 2, 8
	_, sides := v.box()
	diagonal := 0.0
	for _, side := range sides {
		diagonal = math.Hypot(diagonal, side)
	}
	if math.IsInf(diagonal*diagonal, 0) {
		return errors.New("the distances are too great for a variogram")
	}
	var gaps []float64
	for i := 0; diagonal > 0 && i < len(v.series); i++ {
		rows := v.series[i].rows
		v.sortByPlace(rows)
		for k := 1; k < len(rows); k++ {
			if gap := v.distance(rows[k-1], rows[k]); gap > 0 {
				gaps = append(gaps, gap)
			}
		}
	}
	if len(gaps) == 0 {
		return errors.New("a variogram needs rows at two or more places")
	}
	slices.Sort(gaps)
	gap := gaps[len(gaps)/2]
	v.cutoff = diagonal / 3
	if v.reach > 0 {
		v.cutoff = min(v.cutoff, max(reaches*v.reach, gapsShown*gap))
	}
	v.cutoff = max(v.cutoff, gap)
	return nil
}

// layers returns the empirical variogram of a series and the model's, given the
// noise variance of each of its rows.
//
// The model's is the expected value of the empirical one, over the same pairs. So
// it holds for any kernel, even one that is no function of this distance alone.
func (v *variogram) layers(one series, noise []float64) []chart.Layer {
	type sums struct{ pairs, distance, observed, expected float64 }
	count := min(max(int(math.Sqrt(float64(min(countPairs(len(one.rows)), mostPairs)))/5), 8), 40)
	bins := make([]sums, count+1) // the first is for rows at one place
	for i, j := range pairs(len(one.rows)) {
		a, b := one.rows[i], one.rows[j]
		d := v.distance(a, b)
		if d > v.cutoff {
			continue
		}
		difference := v.residuals[a] - v.residuals[b]
		bin := &bins[int(math.Ceil(d/v.cutoff*float64(count)))]
		bin.pairs++
		bin.distance += d
		bin.observed += difference * difference / 2
		bin.expected += v.semivariance(a, b) + (noise[i]+noise[j])/2
	}
	observed := chart.Layer{Kind: chart.Points, Name: one.nameIfAlone("empirical"), Series: one.number}
	expected := chart.Layer{Kind: chart.Mean, Name: "model", Series: one.number}
	for _, bin := range bins {
		if bin.pairs > 0 {
			observed.X = append(observed.X, bin.distance/bin.pairs)
			observed.Y, expected.Y = append(observed.Y, bin.observed/bin.pairs), append(expected.Y, bin.expected/bin.pairs)
		}
	}
	expected.X = observed.X
	return []chart.Layer{observed, expected}
}

// semivariance returns half the prior variance of f(a) − f(b), for two rows.
func (v *variogram) semivariance(a, b int) float64 {
	v.kernel.Panel(&v.workspace, v.panel[:], &v.points, a, &v.points, b-b%lanes)
	return (v.variances[a]+v.variances[b])/2 - v.panel[b%lanes]
}

func countPairs(n int) int64 { return int64(n) * int64(n-1) / 2 }

// pairs yields all pairs of numbers under n or, if those are too many, a fixed
// sample. In the sample the logarithm of the difference is evenly spread, so that
// among rows sorted by place every scale of distance gets its share.
func pairs(n int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if countPairs(n) <= mostPairs {
			for i := range n {
				for j := range i {
					if !yield(i, j) {
						return
					}
				}
			}
			return
		}
		rng := rand.New(rand.NewPCG(0, 0))
		for range mostPairs {
			apart := min(int(math.Pow(float64(n), rng.Float64())), n-1)
			if i := rng.IntN(n - apart); !yield(i, i+apart) {
				return
			}
		}
	}
}

// residuals returns what the mean function leaves of each row, in the units that the process models.
func (s *subject) residuals() []float64 {
	coefficients := s.model.Coefficients()
	given, isGiven := s.form.Mean.(gp.MeanFunc)
	residuals := make([]float64, s.data.X.Rows)
	for i := range residuals {
		x, r := s.data.X.Row(i), s.modelled(s.data.Y[i])
		if isGiven {
			r -= given(x)
		}
		for _, c := range coefficients {
			if c.Input >= 0 && c.Level < 0 { // a constant drops out of differences within a level
				r -= c.Value * x[c.Input]
			}
		}
		residuals[i] = r
	}
	return residuals
}

// noiseVariances returns those of the given rows of one level, with their error
// bars, in the units that the process models.
func (s *subject) noiseVariances(rows []int) ([]float64, error) {
	common, err := s.averageNoise(rows)
	variances := slices.Repeat([]float64{common}, len(rows))
	for i, scale := 0, s.model.YErrScale(); s.data.YErr != nil && i < len(rows); i++ {
		bar := scale * s.data.YErr[rows[i]]
		if s.logarithmic() {
			bar /= s.data.Y[rows[i]]
		}
		variances[i] += bar * bar
	}
	return variances, err
}

// averageNoise returns the mean noise variance of the given rows, beside their
// error bars. Where that differs by row, it is the excess of an observation's
// variance over the function's, on an even sample of them.
func (s *subject) averageNoise(rows []int) (float64, error) {
	const most = 200
	if !s.form.VaryingNoise && len(s.inputsOfKind(gp.Category)) == 0 {
		return s.model.NoiseVar(), nil
	}
	sample := make([]int, min(len(rows), most))
	for i := range sample {
		sample[i] = rows[i*len(rows)/len(sample)]
	}
	predictions, err := s.predict(pickRows(s.data.X, sample), make([]float64, len(sample)))
	variance := func(d gp.Distribution) float64 {
		if s.logarithmic() {
			return math.Log1p(d.Variance() / (d.Mean() * d.Mean()))
		}
		return d.Variance()
	}
	excess := make([]float64, len(predictions))
	for i, p := range predictions {
		excess[i] = variance(p.Observation) - variance(p.Function)
	}
	return average(excess), err
}
