package optimize

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func mustFit(t *testing.T, x, y []float64, cfg gp.Config) *gp.Model {
	t.Helper()
	model, err := gp.Fit(t.Context(), gp.Data{X: linalg.Column(x), Y: y}, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func mustSuggest(t *testing.T, model *gp.Model, r Request) []Suggestion {
	t.Helper()
	suggestions, err := Suggest(t.Context(), model, r)
	if err != nil {
		t.Fatal(err)
	}
	return suggestions
}

func TestSuggestReachesTheGreatestImprovementOnAGrid(t *testing.T) {
	x, y := []float64{0, 1, 2.5, 3, 4.5, 6}, []float64{1, 0.2, 0.9, 1.4, 0.1, 0.8}
	model := mustFit(t, x, y, gp.Config{Kernel: kernels.Matern52{}})
	members, weights := model.Members()
	improvement := func(at float64) (sum float64) {
		for i, m := range members {
			best := math.Inf(1)
			for _, row := range x {
				mean, _, _ := m.At(row)
				best = min(best, mean)
			}
			mean, variance, _ := m.At(at)
			z := (best - mean) / math.Sqrt(variance)
			sum += weights[i] * math.Sqrt(variance) * (z*math.Erfc(-z/math.Sqrt2)/2 + math.Exp(-z*z/2)/math.Sqrt(2*math.Pi))
		}
		return sum
	}
	got := improvement(mustSuggest(t, model, Request{Space: []Param{{Lo: 0, Hi: 6}}})[0].X[0])
	for at := 0.0; at <= 6; at += 0.01 {
		if rival := improvement(at); rival > got*(1+climbTolerance) {
			t.Fatalf("the suggestion gains %v, but %v gains %v", got, at, rival)
		}
	}
}

func TestSuggestTakesBackOnlyGoodOutliers(t *testing.T) {
	var x, y []float64
	for i := range 40 {
		x, y = append(x, float64(i)), append(y, math.Sin(float64(i)/6)+0.05*math.Sin(float64(i*i)))
	}
	y[18] += 30
	model := mustFit(t, x, y, gp.Config{Kernel: kernels.Matern52{}})
	r := Request{Space: []Param{{Lo: 0, Hi: 39}}}
	if least := mustSuggest(t, model, r)[0]; math.Abs(least.X[0]-9*math.Pi) > 2 || math.Abs(least.Mean+1) > 0.1 {
		t.Errorf("the least is sought at %+v", least)
	}
	r.Maximize = true
	if greatest := mustSuggest(t, model, r)[0]; math.Abs(greatest.X[0]-18) > 1 || greatest.Mean < 2 {
		t.Errorf("the greatest is sought at %+v", greatest)
	}
	if rows, _ := model.Dims(); rows != 40 || !slices.Equal(model.Outliers(), []int{18}) {
		t.Errorf("the model has %d rows, and the outliers %v", rows, model.Outliers())
	}
}

func TestSuggestSpreadsABatchOverThePrior(t *testing.T) {
	one := kernels.Fixed(1)
	prior := mustFit(t, nil, nil, gp.Config{Kernel: kernels.SquaredExp{Variance: one, Length: one}, NoiseVar: kernels.Fixed(0), Mean: gp.Zero})
	var x []float64
	for _, s := range mustSuggest(t, prior, Request{Space: []Param{{Lo: 0, Hi: 10}}, Count: 4}) {
		if x = append(x, s.X[0]); s.Mean != 0 || s.Variance != 1 {
			t.Errorf("got %+v, want the prior's mean and variance", s)
		}
	}
	if slices.Sort(x); min(x[1]-x[0], x[2]-x[1], x[3]-x[2]) < 1 {
		t.Errorf("some of %v are within a length of each other", x)
	}
}

func TestSuggestSpreadsABatchUnderNoise(t *testing.T) {
	var x, y []float64
	for i := range 30 {
		x, y = append(x, float64(i)), append(y, sq(float64(i-14)/10)+0.2*math.Sin(float64(i*i)))
	}
	batch := mustSuggest(t, mustFit(t, x, y, gp.Config{Kernel: kernels.SquaredExp{}}), Request{Space: []Param{{Lo: 0, Hi: 29}}, Count: 3})
	for i, s := range batch {
		if math.Abs(s.X[0]-batch[(i+1)%3].X[0]) < 0.5 {
			t.Errorf("the batch %v all but repeats a point", batch)
		}
	}
}

// The quantiles of a member's predictions give the mean and sd of its process.
func TestLatentProcessPredictsAsItsMember(t *testing.T) {
	data := gp.Data{X: linalg.NewMatrix(24, 2)}
	for i := range data.X.Rows {
		copy(data.X.Row(i), []float64{float64(i), float64(i % 2)})
		data.Y, data.YErr = append(data.Y, 3+math.Sin(float64(i)/3)+0.3*math.Sin(float64(i*i))), append(data.YErr, 0.02*float64(1+i%3))
	}
	data.Y[9] += 20
	at := []float64{8.5, 1}
	for name, cfg := range map[string]gp.Config{
		"outliers":   {Outliers: gp.FindOutliers},
		"logarithm":  {Transform: gp.Log, Mean: gp.Linear},
		"varying":    {VaryingNoise: true, Mean: gp.Median},
		"levels":     {Transform: gp.Log, Inputs: []gp.Input{{}, {Kind: gp.Category}}},
		"neighbours": {Neighbours: 4},
	} {
		cfg.Effort = gp.SingleStart
		model, err := gp.Fit(t.Context(), data, cfg)
		if err != nil {
			t.Fatal(err)
		}
		members, _ := model.Members()
		process, err := latent(t.Context(), members[0])
		if err != nil {
			t.Fatal(err)
		}
		mean, variance, err := process.At(at...)
		want, wantErr := members[0].Predictions(t.Context(), matrixOf([][]float64{at}), []float64{0})
		if err != nil || wantErr != nil {
			t.Fatal(err, wantErr)
		}
		lo, hi := want[0].Function.Quantile(math.Erfc(1/math.Sqrt2)/2), want[0].Function.Quantile(math.Erfc(-1/math.Sqrt2)/2)
		median := want[0].Observation.Quantile(0.5)
		if cfg.Transform == gp.Log {
			lo, hi, median = math.Log(lo), math.Log(hi), math.Log(median)
		}
		if math.Abs(math.Sqrt(variance)-(hi-lo)/2) > 1e-8 || math.Abs(mean-median) > 1e-8 {
			t.Errorf("%s: got %v ± %v, want %v ± %v", name, mean, math.Sqrt(variance), median, (hi-lo)/2)
		}
	}
}

func TestSuggestRefuses(t *testing.T) {
	model := mustFit(t, []float64{0, 1, 0, 1}, []float64{1, 2, 1.5, 3}, gp.Config{Inputs: []gp.Input{{Kind: gp.Category}}, Effort: gp.SingleStart})
	for message, r := range map[string]Request{
		"0 parameters": {},
		"count":        {Space: []Param{{Choices: 2}}, Count: MaxCount + 1},
		"Log":          {Space: []Param{{Lo: 1, Hi: 1, Log: true}}},
		"2 levels":     {Space: []Param{{Choices: 3}}},
		"give it":      {Space: []Param{{Lo: 0, Hi: 1}}},
	} {
		if _, err := Suggest(t.Context(), model, r); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%+v: got %v, want %q", r, err, message)
		}
	}
	for _, none := range []*gp.Model{nil, {}} {
		if _, err := Suggest(t.Context(), none, Request{}); err == nil {
			t.Errorf("the model %v is accepted", none)
		}
	}
}
