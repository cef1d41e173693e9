package fuzz_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A trial is a seeded problem. Its numbers are multiples of 2⁻¹⁰, so that adding
// a large offset to them is exact.
type trial struct {
	kernel       string // V stands for the variance, and L and P for a length and a period
	mean         gp.Mean
	data         gp.Data
	queries      linalg.Matrix
	xUnit, yUnit float64
	yOffset      float64
	rng          *rand.Rand
}

const trialNoise = 0.1

// eachTrial runs a test for kernels of both solvers, with every kind of mean.
func eachTrial(t *testing.T, test func(*testing.T, trial)) {
	texts := []string{
		"matern32(V, L, inputs=1)",
		"se(V, L)",
		"sho(V, P, quality=3, inputs=1) * matern12(variance=1, L, inputs=1) + constant(V)",
		"rq(V, L, alpha=2) + periodic(V, length=1, P) * spherical(variance=1, L)",
		"matern52(V, L, inputs=1) + sho(V, P, quality=0.3, inputs=1)",
		"matern52(V, L) * matern12(variance=1, L)",
		"matern12(V, L, inputs=1)",
	}
	means := []gp.Mean{gp.Linear, gp.Average, gp.Constant, gp.Median}
	count := 2 * len(texts) * len(means)
	if testing.Short() {
		count = len(means)
	}
	for seed := range count {
		rng := rand.New(rand.NewPCG(uint64(seed), 7))
		tr := trial{kernel: texts[seed%len(texts)], mean: means[seed%len(means)], xUnit: 1, yUnit: 1, rng: rng}
		rows, inputs := 170+rng.IntN(40), 1
		if !strings.Contains(tr.kernel, "inputs") {
			rows, inputs = 8+rng.IntN(120), 1+rng.IntN(3)
		}
		upTo := func(limit int) func() float64 {
			return func() float64 { return float64(rng.IntN(limit<<10)) / (1 << 10) }
		}
		tr.data = gp.Data{X: matrixOf(rows, inputs, upTo(16)), Y: matrixOf(rows, 1, upTo(2)).Data}
		if seed%3 == 0 {
			tr.data.YErr = matrixOf(rows, 1, upTo(1)).Data
		}
		tr.queries = matrixOf(6, inputs, upTo(20))
		copy(tr.data.X.Row(1), tr.data.X.Row(0)) // two readings at one place
		copy(tr.queries.Row(0), tr.data.X.Row(2))
		t.Run(strconv.Itoa(seed), func(t *testing.T) { test(t, tr) })
	}
}

func (tr trial) fit(t *testing.T) *gp.Model {
	t.Helper()
	text := func(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
	square := tr.yUnit * tr.yUnit
	values := strings.NewReplacer("V", "variance="+text(square), "L", "length="+text(2*tr.xUnit), "P", "period="+text(3*tr.xUnit))
	return fit(t, tr.data, gp.Config{Kernel: parse(t, values.Replace(tr.kernel)), Mean: tr.mean, NoiseVar: kernels.Fixed(trialNoise * square)})
}

// answers returns what a model says, in the units in which the trial was made.
func (tr trial) answers(m *gp.Model) ([]float64, error) {
	q, n := tr.queries.Rows, float64(len(tr.data.Y))
	mean, variance, covariance := make([]float64, q), make([]float64, q), linalg.NewMatrix(q, q)
	score, err := m.LeaveOneOut(nil, nil)
	err = errors.Join(err, m.Predict(mean, variance, tr.queries), m.Covariance(covariance, tr.queries))
	all := []float64{m.LogLikelihood()/n + math.Log(tr.yUnit), score/n + math.Log(tr.yUnit)}
	for _, v := range mean {
		all = append(all, (v-tr.yOffset)/tr.yUnit)
	}
	for _, v := range slices.Concat(variance, covariance.Data) {
		all = append(all, v/tr.yUnit/tr.yUnit)
	}
	return all, err
}

// tolerance is a few roundings times the condition of C, which its trace over
// the noise bounds. An offset in y costs a mean its last digits.
func (tr trial) tolerance() float64 {
	return 16 * eps * (3*float64(len(tr.data.Y))/trialNoise + tr.yOffset)
}

// agrees wants m, a model of other, to answer as a new fit of tr does.
func (tr trial) agrees(t *testing.T, other trial, m *gp.Model) {
	t.Helper()
	want, err := tr.answers(tr.fit(t))
	must(t, err)
	got, err := other.answers(m)
	must(t, err)
	if d := distance(got, want); !(d <= other.tolerance()) {
		t.Errorf("%v with the mean %v: the answers differ by %g\n%v\n%v", m.Kernel(), tr.mean, d, got, want)
	}
}

// pick returns a copy of some rows.
func pick(d gp.Data, rows []int) gp.Data {
	p := gp.Data{X: linalg.NewMatrix(len(rows), d.X.Cols)}
	for i, row := range rows {
		copy(p.X.Row(i), d.X.Row(row))
		p.Y = append(p.Y, d.Y[row])
		if d.YErr != nil {
			p.YErr = append(p.YErr, d.YErr[row])
		}
	}
	return p
}

func TestOrderOfRowsChangesNothing(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		other := tr
		other.data = pick(tr.data, tr.rng.Perm(len(tr.data.Y)))
		tr.agrees(t, other, other.fit(t))
	})
}

// moved returns the trial with its inputs and its y put through two functions.
func (tr trial) moved(x, y func(float64) float64) trial {
	tr.data.X, tr.queries = mapped(tr.data.X, x), mapped(tr.queries, x)
	tr.data.Y = mapped(linalg.Column(tr.data.Y), y).Data
	return tr
}

func times(unit float64) func(float64) float64  { return func(v float64) float64 { return v * unit } }
func plus(offset float64) func(float64) float64 { return func(v float64) float64 { return v + offset } }

func TestUnitsChangeNothing(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		xUnit, yUnit := math.Pow(10, 200*tr.rng.Float64()-100), math.Pow(10, 200*tr.rng.Float64()-100)
		other := tr.moved(times(xUnit), times(yUnit))
		other.xUnit, other.yUnit = xUnit, yUnit
		other.data.YErr = mapped(linalg.Column(tr.data.YErr), times(yUnit)).Data
		tr.agrees(t, other, other.fit(t))
	})
}

func TestOffsetsChangeNothing(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		for _, offsets := range [][2]float64{{1.7e12, 0}, {0, 1e6}} {
			other := tr.moved(plus(offsets[0]), plus(offsets[1]))
			other.yOffset = offsets[1]
			tr.agrees(t, other, other.fit(t))
		}
	})
}

func TestAddEqualsANewFit(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		rows, start := tr.rng.Perm(len(tr.data.Y)), tr
		held := 6 + tr.rng.IntN(len(rows)-6)
		start.data = pick(tr.data, rows[:held])
		m := start.fit(t)
		for batch := range slices.Chunk(rows[held:], 1+tr.rng.IntN(20)) {
			must(t, m.Add(pick(tr.data, batch)))
		}
		tr.agrees(t, tr, m)
	})
}

func TestSolversAgree(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		if !strings.Contains(tr.kernel, "inputs") {
			return
		}
		if tr.mean == gp.Linear {
			tr.mean = gp.Zero // it would not ignore a second input
		}
		wide := tr
		wide.kernel = forDense(tr.kernel)
		wide.data.X, wide.queries = widened(tr.data.X, 2), widened(tr.queries, 2)
		m := wide.fit(t)
		if series := tr.fit(t); series.Solver() == m.Solver() {
			t.Fatalf("both models are on the solver %s", m.Solver())
		}
		tr.agrees(t, wide, m)
	})
}

func TestModelsAreSoundAndSurviveAFile(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		m := tr.fit(t)
		checkModel(t, m, tr.queries)
		checkRoundTrip(t, m)
		if again := parse(t, m.Kernel().String()); again != m.Kernel() {
			t.Errorf("%v reads back as %v", m.Kernel(), again)
		}
	})
}

// TestBandsCoverDraws draws a function from the prior, fits noisy readings of
// it, and asks whether the band at one more point holds it.
func TestBandsCoverDraws(t *testing.T) {
	draws := 4000
	if testing.Short() {
		draws = 100
	}
	for text, rows := range map[string]int{"se(variance=2, length=0.7)": 12, "matern32(variance=2, length=0.3)": 140} {
		rng := rand.New(rand.NewPCG(uint64(rows), 7))
		cfg := gp.Config{Kernel: parse(t, text), Mean: gp.Zero, NoiseVar: kernels.Fixed(trialNoise)}
		x := matrixOf(rows+1, 1, func() float64 { return 8 * rng.Float64() })
		functions := linalg.NewMatrix(x.Rows, draws)
		must(t, fit(t, gp.Data{X: linalg.NewMatrix(0, 1)}, cfg).Sample(functions, x, rng))
		functions = transposed(functions)
		covered := 0.0
		for i := range draws {
			f := functions.Row(i)
			y := mapped(linalg.Column(f[:rows]), func(v float64) float64 { return v + math.Sqrt(trialNoise)*rng.NormFloat64() })
			mean, variance, err := fit(t, gp.Data{X: linalg.Column(x.Data[:rows]), Y: y.Data}, cfg).At(x.Data[rows])
			must(t, err)
			if math.Abs(f[rows]-mean) <= math.Sqrt(2*variance)*math.Erfinv(0.95) {
				covered++
			}
		}
		share, deviation := covered/float64(draws), math.Sqrt(0.95*0.05/float64(draws))
		t.Logf("%s: the 95%% band covers %.2f%% of %d draws", text, 100*share, draws)
		if math.Abs(share-0.95) > 4*deviation {
			t.Fail()
		}
	}
}

// TestManyGoroutinesPredict starts them on a model that has answered nothing,
// so that they meet in whatever it works out on first use.
func TestManyGoroutinesPredict(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		want, err := tr.answers(tr.fit(t))
		must(t, err)
		m := tr.fit(t)
		var readers sync.WaitGroup
		for range 16 {
			readers.Add(1)
			go func() {
				defer readers.Done()
				if got, err := tr.answers(m); err != nil || !sameBits(got, want) {
					t.Errorf("among others a goroutine got %v and the error %v, and alone %v", got, err, want)
				}
			}()
		}
		readers.Wait()
	})
}

// TestRowWithAVastErrorBarCountsForNothing gives C a diagonal of two scales.
func TestRowWithAVastErrorBarCountsForNothing(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		if tr.data.YErr == nil {
			return
		}
		tr.mean = gp.Constant // an average would count the row
		m, vast := tr.fit(t), pick(tr.data, []int{3})
		vast.YErr[0] = 1e100
		predict := func() []float64 {
			both := linalg.NewMatrix(2, tr.queries.Rows)
			must(t, m.Predict(both.Row(0), both.Row(1), tr.queries))
			return both.Data
		}
		want := predict()
		must(t, m.Add(vast))
		added := predict()
		tr.data = m.Data()
		m = tr.fit(t)
		if fitted := predict(); !(max(distance(added, want), distance(fitted, want)) <= tr.tolerance()) {
			t.Errorf("%v gives %v without the row, %v after Add, and %v after a fit", m.Kernel(), want, added, fitted)
		}
	})
}
