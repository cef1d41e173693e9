package gp

import (
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/outlier"
	"github.com/krige/krige/gp/internal/solver"
)

const (
	// New rows of a series are judged among so many rows on either side, which
	// bounds the cost whatever the model holds.
	screenReach = 128
	// recurReach is the same for finding that spikes recur or readings tie, which needs no model.
	recurReach = 4096
)

// A screening is the outliers that the heaviest member finds when rows are added.
// All members adopt it, so that they agree on which rows are outliers.
type screening struct {
	found     []Outlier // among the new rows
	log       bool      // whether the variances are those of ln y
	takenBack []int     // earlier rows that proved to be signal, ascending
}

// screen looks for outliers among the rows of all that the model does not hold yet.
// Rows that it cannot judge pass, and any fault in them is for Add to report.
func (m *Model) screen(ctx context.Context, all *Data) (s screening) {
	from := m.data.X.Rows
	if !m.config.seeksOutliers(from) || m.config.Outliers == "" && m.learnedRows < leastRowsForOutliers {
		return s
	}
	heaviest := 0
	for i := range m.members {
		if m.members[i].weight > m.members[heaviest].weight {
			heaviest = i
		}
	}
	p := &m.members[heaviest].posterior
	wild, err := p.forecastOutliers(ctx, all)
	// What follows an outlier may yet show that it was none.
	unsettled := len(p.outliers) > 0 && p.outliers[len(p.outliers)-1].Row >= from-outlier.Run
	if err != nil || len(wild) == 0 && all.X.Rows == from+1 && !unsettled {
		return s
	}
	isSeries := p.timeInput() >= 0
	if isSeries {
		s.found, s.takenBack, err = m.screenSeries(ctx, p, all, wild)
	}
	if !isSeries || err != nil { // the forecasts are then all there is to go by
		wild = outlier.MissingBy(wild, outlier.LeastMiss(p.Y[max(0, from-recurReach):], nil, all.X.Rows))
		s.found, s.takenBack = outlier.WithoutRuns(p.outliers, wild)
	}
	s.log = p.log
	return s
}

// forecastOutliers returns the new rows of all that lie too far from their
// predictions, given only the rows that p holds.
func (p *posterior) forecastOutliers(ctx context.Context, all *Data) (wild []Outlier, err error) {
	from := p.X.Rows
	x := rowsOf(all.X, from, all.X.Rows)
	if err := p.checkCovered(x); err != nil {
		return nil, err
	}
	s := borrow()
	defer s.release()
	room := s.numbers(x.Rows * (2 + p.targets()))
	mean, variance := cut(&room, x.Rows), cut(&room, x.Rows)
	if err := p.predict(ctx, mean, variance, x, shaped(room, x.Rows, p.targets())); err != nil {
		return nil, err
	}
	limit, scale := outlier.Limit(all.X.Rows), p.noise.BarScale(p.noiseValues())
	for i, y := range all.Y[from:] {
		bar := 0.0
		if all.YErr != nil {
			bar = scale * all.YErr[from+i]
		}
		if p.log {
			y, bar = math.Log(y), bar/y
		}
		miss := y - mean[i]
		if z := miss / math.Sqrt(variance[i]+p.scatterAt(x.Row(i))+bar*bar+p.jitter.variance); math.Abs(z) > limit {
			wild = append(wild, outlier.New(from+i, miss, z))
		}
	}
	return wild, nil
}

// screenSeries judges the new rows of a series by all their neighbours, new and
// old. It is given those that the old rows alone find wild.
func (m *Model) screenSeries(ctx context.Context, p *posterior, all *Data, wild []Outlier) (found []Outlier, takenBack []int, err error) {
	from := p.X.Rows
	rows, t, series, err := p.surroundings(ctx, all, screenReach)
	if err != nil {
		return nil, nil, err
	}
	plan := newPlan(&p.process, t.inputs, &t.Data, len(rows))
	if err := plan.refuse(solver.Inverse, 0, m.bytesBeside(nil), m.config.MaxBytes); err != nil {
		return nil, nil, err
	}
	// The first new rows may complete a run, which shows only while they are held
	// out. A forecast of later ones says little.
	wild = slices.DeleteFunc(slices.Clone(wild), func(o Outlier) bool { return o.Row >= from+outlier.Run })
	start := append(outliersIn(p.outliers, rows), outliersIn(wild, rows)...)
	local := unconditioned(&p.process, t, plan.kind)
	search := outlier.Search{
		Rows: all.X.Rows, Series: series, Y: t.target,
		LeaveOneOut: func(outliers []Outlier) (miss, variance []float64, err error) { return local.missesWith(ctx, outliers) },
	}
	search.Known, _ = slices.BinarySearch(rows, from)
	search.Settled, _ = slices.BinarySearch(rows, from-outlier.Run)
	revision, err := search.Revise(start)
	if err != nil {
		return nil, nil, err
	}
	var signal []int
	for _, o := range start {
		if _, kept := outlier.Find(revision.Outliers, o.Row); !kept {
			signal = append(signal, rows[o.Row])
		}
	}
	for _, o := range revision.Outliers {
		if o.Row = rows[o.Row]; o.Row >= from {
			found = append(found, o)
		}
	}
	if len(found) > 0 {
		if rows, t, series, err = p.surroundings(ctx, all, recurReach); err != nil {
			return nil, nil, err
		}
		found = outlier.MissingBy(found, outlier.LeastMiss(t.Y, series, all.X.Rows))
		for _, place := range series.Recurring(t.target) {
			signal = append(signal, rows[place])
		}
	}
	slices.Sort(signal)
	for _, o := range p.outliersAmong(signal) {
		takenBack = append(takenBack, signal[o.Row])
	}
	return exceptRows(found, signal), takenBack, nil
}

// surroundings returns the rows of all that are new to p or within reach of such a
// row, in ascending order. It also returns their table, less the mean of p, and their series.
func (p *posterior) surroundings(ctx context.Context, all *Data, reach int) ([]int, *table, *outlier.Series, error) {
	from, first := p.X.Rows, max(0, p.X.Rows-reach)
	var rows []int
	if p.isStream(all, first) {
		for row := first; row < all.X.Rows; row++ {
			rows = append(rows, row)
		}
	} else {
		whole, err := (&table{Data: *all, inputs: p.inputs}).series(ctx)
		if err != nil {
			return nil, nil, nil, err
		}
		rows = whole.Near(from, reach)
	}
	picked := all.pick(rows)
	t := &table{inputs: p.inputs, log: p.log, mean: Zero}
	if err := t.fill(&picked, 0); err != nil {
		return nil, nil, nil, err
	}
	mean := make([]float64, len(rows))
	if err := p.addGivenMean(mean, t.X); err != nil {
		return nil, nil, nil, err
	}
	for i := range mean {
		for j, h := range p.basis {
			mean[i] += p.beta[j] * h.At(t.X.Row(i))
		}
		mean[i] = t.Y[i] - p.offset - mean[i]
	}
	t.target = mean
	series, err := t.series(ctx)
	return rows, t, series, err
}

// isStream reports whether the rows of all, from first on, are in order of time,
// and the new ones among them bring no level that the old ones lack. The neighbours
// of the new rows are then simply the last old ones.
func (p *posterior) isStream(all *Data, first int) bool {
	input, from := p.timeInput(), p.X.Rows
	for i := first + 1; i < all.X.Rows; i++ {
		if all.X.Row(i)[input] < all.X.Row(i - 1)[input] {
			return false
		}
	}
	for _, j := range p.inputs.ofKind(Category, all.X.Cols) {
		if !slices.Equal(p.inputs.levelsIn(rowsOf(all.X, first, from-first), j), p.inputs.levelsIn(rowsOf(all.X, first, all.X.Rows), j)) {
			return false
		}
	}
	return true
}

// exceptRows returns the outliers that are not among the given rows, which ascend.
func exceptRows(outliers []Outlier, signal []int) []Outlier {
	return slices.DeleteFunc(slices.Clone(outliers), func(o Outlier) bool {
		_, found := slices.BinarySearch(signal, o.Row)
		return found
	})
}

// apply returns a form's outliers with those that were found added, and those taken
// back removed. It reports whether the old ones all stay. log says that the form
// models ln y, and y holds all readings. It writes only past the end of outliers.
func (s *screening) apply(outliers []Outlier, log bool, y []float64) (next []Outlier, continues bool) {
	if next = outliers; len(s.takenBack) > 0 {
		next = exceptRows(outliers, s.takenBack)
	}
	continues = len(next) == len(outliers)
	found := s.found
	if log != s.log && len(found) > 0 {
		found = carryVariances(found, y, order.Median(y[max(0, len(y)-screenReach):]), log)
	}
	return append(next, found...), continues
}

// outlierLogWeights returns what each member's outliers add to the logarithm of its
// weight, beside the likelihood. Each outlier costs a charge. For a row that is an
// outlier in every member, its density is taken back out, so that it favours none.
func outlierLogWeights(members []member) []float64 {
	tablesWith, tables := map[int]int{}, 0
	for i := range members {
		if i == 0 || members[i].table != members[i-1].table {
			tables++
			for _, o := range members[i].outliers {
				tablesWith[o.Row]++
			}
		}
	}
	terms := make([]float64, len(members))
	for i := range members {
		t := members[i].table
		if i > 0 && t == members[i-1].table {
			terms[i] = terms[i-1]
			continue
		}
		terms[i] = -outlierCharge(t)
		for _, o := range t.outliers {
			if tablesWith[o.Row] == tables && o.Variance > 0 {
				if terms[i] += math.Log(o.Variance) / 2; t.log {
					terms[i] += t.Y[o.Row]
				}
			}
		}
	}
	return terms
}
