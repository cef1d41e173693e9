package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// saveUnit saves the unit model of a table as m, in a new folder.
func saveUnit(t *testing.T, data string, flags ...string) {
	t.Helper()
	inFolder(t, map[string]string{"d.csv": data})
	mustRun(t, append(unit("fit", "d.csv", "--json", "--save", "m"), flags...)...)
}

func TestPredict(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n")
	text := krigeWith(t.Context(), "id,T\na,1\nb,0\n", "predict", "m", "-", "--with", "gradient").stdout
	k := math.Exp(-0.5)
	wantText(t, text, "t,mean,sd,sd_obs,dmean_dt,dvar_dt\n")
	wantNumbers(t, text, "mean", k, 1)
	wantNumbers(t, text, "sd", math.Sqrt(1-k*k/2), math.Sqrt(0.5))
	wantNumbers(t, text, "sd_obs", math.Sqrt(2-k*k/2), math.Sqrt(1.5))
	wantNumbers(t, text, "dmean_dt", -k, 0)
	wantNumbers(t, text, "dvar_dt", k*k, 0)
}

func TestTerms(t *testing.T) {
	r := krigeWith(t.Context(), "0,5\n", "fit", "-", "--curve", "-", "--grid", "0:1:2", "--with", "terms",
		"--kernel", "se(variance=1, length=1) + constant(variance=3)", "--noise-var", "1", "--mean", "zero")
	wantNumbers(t, r.stdout, "term1", 1, math.Exp(-0.5))
	wantNumbers(t, r.stdout, "term2", 3, 3)
}

func TestLeaveOneOut(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n0,4\n")
	text := mustRun(t, "predict", "m", "--loo")
	wantNumbers(t, text, "observed", 2, 4)
	wantNumbers(t, text, "mean", 2, 1)
	wantNumbers(t, text, "sd_obs", math.Sqrt(1.5), math.Sqrt(1.5))
	peak := -math.Log(3*math.Pi) / 2
	wantNumbers(t, text, "log_density", peak, peak-3)
}

func TestPointsWithMissingValuesKeepTheirRows(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n")
	points := "id,t\n"
	var want []string
	for i := range 1500 { // more than one chunk
		points += [...]string{"a,NA\n", "b,0\n", "c,99\n"}[i%3]
		want = append(want, [...]string{"", "0", "99"}[i%3])
	}
	r := krigeWith(t.Context(), points, "predict", "m", "-")
	wantText(t, r.stderr, "500 points")
	wantCells(t, r.stdout, "t", want...)
	for i, mean := range cells(t, r.stdout, "mean") {
		if v, _ := strconv.ParseFloat(mean, 64); (mean == "") != (i%3 == 0) || (v > 0.9) != (i%3 == 1) {
			t.Fatalf("row %d has the mean %q", i, mean)
		}
	}
	r = krigeWith(t.Context(), "id,t\na,NA\n", "sample", "m", "-", "--count", "2")
	if want := "t,draw1,draw2\n,,\n"; r.stdout != want {
		t.Errorf("got %+v, want %q", r, want)
	}
}

func TestGrid(t *testing.T) {
	saveUnit(t, "0,0,2\n", "--x", "1-2", "--y", "3")
	text := mustRun(t, "predict", "m", "--grid", "0.3:-0.1:2", "--grid", "0:1700000000:3")
	wantCells(t, text, "x1", "0.3", "0.3", "0.3", "-0.1", "-0.1", "-0.1")
	wantCells(t, text, "x2", "0", "850000000", "1700000000", "0", "850000000", "1700000000")
}

func TestGridAcrossBlocks(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n")
	const n = blockPoints + 3
	want := make([]string, n)
	for i := range want {
		want[i] = strconv.Itoa(i)
	}
	wantCells(t, mustRun(t, "predict", "m", "--grid", fmt.Sprintf("0:%d:%d", n-1, n)), "t", want...)
}

func TestDates(t *testing.T) {
	saveUnit(t, "day,v\n01/02/2020,2\n", "--dates", "dmy")
	text := mustRun(t, "predict", "m", "--grid", "2020-02-01:2020-03-02:2")
	wantCells(t, text, "day", "2020-02-01", "2020-03-02")
	wantNumbers(t, text, "mean", 1, 0)
	text = mustRun(t, "predict", "m", "--grid", "02/01/2020:02/02/2020:3", "--dates", "mdy")
	wantCells(t, text, "day", "2020-02-01T00:00:00Z", "2020-02-01T12:00:00Z", "2020-02-02T00:00:00Z")

	wantCells(t, mustRun(t, "predict", "m", "--grid", "18293"), "day", "2020-02-01")
	wantCells(t, mustRun(t, "predict", "m", "--grid", "2020", "--dates", "number"), "day", "1975-07-14")
	for grid, message := range map[string]string{
		"2020:2021:3": "would count days", "20200201": "--dates ymd", "2020-02-30": "nor a date",
	} {
		if r := krige(t, "predict", "m", "--grid", grid); r.status != 2 || !strings.Contains(r.stderr, message) {
			t.Errorf("--grid %s: got %+v, want status 2 and %q", grid, r, message)
		}
	}
}

func TestAddWarnsOfRowsThatItHolds(t *testing.T) {
	saveUnit(t, "t,v\n0,1\n1,2\n2,1\n3,0\n")
	for _, c := range []struct {
		data  string
		warns bool
	}{
		{"t,v\n0,1\n1,0\n2,0\n", false},
		{"t,v\n3,0\n", true},
		{"t,v\n0,1\n1,2\n2,1\n4,0\n", true},
	} {
		if r := krigeWith(t.Context(), c.data, "add", "m", "-"); r.status != 0 || strings.Contains(r.stderr, "count twice") != c.warns {
			t.Errorf("adding %q gave %+v", c.data, r)
		}
	}
}

func TestCurveOfPlainDatesIsDaily(t *testing.T) {
	r := krigeWith(t.Context(), "day,v\n2020-01-01,1\n2020-12-31,2\n", unit("fit", "-", "--curve", "-")...)
	if days := cells(t, r.stdout, "day"); len(days) != 366 || days[59] != "2020-02-29" {
		t.Errorf("got %q", days)
	}
}

func TestNumbersReadBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		v := math.Ldexp(rng.NormFloat64(), rng.IntN(200)-100)
		if got, err := strconv.ParseFloat(string(appendNumber(nil, v)), 64); err != nil || got != v {
			t.Fatalf("%v reads back as %v, %v", v, got, err)
		}
	}
}

func TestSample(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n")
	const count = 2000
	draw := func(seed string) string {
		return krigeWith(t.Context(), "0\n", "sample", "m", "-", "--count", strconv.Itoa(count), "--seed", seed).stdout
	}
	text := draw("1")
	if draw("1") != text || draw("2") == text {
		t.Error("the draws do not follow the seed")
	}
	var sum, squares float64
	for _, cell := range bytes.Split(bytes.Fields([]byte(text))[1], []byte(","))[1:] {
		v, _ := strconv.ParseFloat(string(cell), 64)
		sum, squares = sum+v-1, squares+(v-1)*(v-1)
	}
	// Five standard errors, for draws from N(1, ½).
	if tol := 5 * math.Sqrt(0.5/count); math.Abs(sum/count) > tol || math.Abs(squares/count-0.5) > tol {
		t.Errorf("mean %v and variance %v, want 1 and 0.5", 1+sum/count, squares/count)
	}
}

func TestAdd(t *testing.T) {
	saveUnit(t, "t,v,e\n", "--x", "t", "--y", "v", "--yerr", "e")
	before := readFile(t, "m")
	for _, data := range []string{"t,v,e\n0,3,1\n1,inf,1\n", "t,v\n0,3\n"} {
		if r := krigeWith(t.Context(), data, "add", "m", "-"); r.status == 0 || readFile(t, "m") != before {
			t.Errorf("adding %q gave %+v, or changed the model", data, r)
		}
	}
	wantText(t, krigeWith(t.Context(), "E,V,T\n1,3,0\n", "add", "m", "-").stderr, "added 1 row; m now holds 1")
	wantNumbers(t, mustRun(t, "predict", "m", "--grid", "0:99:2"), "mean", 1, 0)
	wantFiles(t, "d.csv", "m")
}

func TestModelSavedWithoutColumns(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "99,4\n"})
	m, err := gp.Fit(t.Context(), gp.Data{X: linalg.Column([]float64{0}), Y: []float64{2}}, gp.Config{
		Kernel:   kernels.SquaredExp{Variance: kernels.Fixed(1), Length: kernels.Fixed(1)},
		Mean:     gp.Zero,
		NoiseVar: kernels.Fixed(1),
	})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := modelfile.Save(&file, m, modelfile.Columns{}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("m", file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	mustRun(t, "add", "m", "d.csv")
	wantNumbers(t, mustRun(t, "predict", "m", "--grid", "0:99:2"), "mean", 1, 2)
}

// Rows this far apart are independent, so each of level a is predicted as the other.
func TestLeaveOneOutPassesOverALoneLevel(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "x,kind,y\n0,a,1\n100,b,7\n200,a,3\n"})
	fit := []string{"fit", "d.csv", "--x", "x", "--y", "y", "--category", "kind", "--kernel", "se(variance=1, length=1)", "--noise-var", "1"}
	wantText(t, mustRun(t, append(fit, "--save", "m")...), "rms error 2 in y", "not counting 1 row without which")
	wantText(t, mustRun(t, append(fit, "--json")...), `"loo":{"n":2,`)
	r := krige(t, "predict", "m", "--loo", "--with", "bands")
	wantText(t, r.stdout, "\n100,b,7,,,,,\n")
	wantText(t, r.stderr, "left empty for 1 row")
	wantNumbers(t, strings.Replace(r.stdout, "100,b,7,,,,,\n", "", 1), "mean", 3, 1)
}

// Without bands, a model of one normal distribution takes a shorter way to its moments.
func TestBandsLeaveTheMomentsAsTheyAre(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "x,y,e\n0,1,0.1\n1,2.2,0.2\n2,2.9,0.1\n3,3.3,0.3\n3,3.1,0.3\n4,2.1,0.1\n5,1.4,0.2\n"})
	for _, flags := range [][]string{
		{"--kernel", "se(variance=1, length=1)", "--noise-var", "0.3"},
		{"--kernel", "se(variance=1, length=1) + white(variance=0.5)"},
		{"--kernel", "se(variance=1, length=1)", "--noise-var", "0"},
		{"--estimate", "ml"},
		{"--estimate", "ml", "--yerr", "e"},
		{"--estimate", "ml", "--transform", "log"},
		{"--estimate", "ml", "--noise-var", "varying"},
		{"--kernel", "matern32"},
		{"--effort", "0"},
	} {
		mustRun(t, append([]string{"fit", "d.csv", "--x", "x", "--y", "y", "--save", "m"}, flags...)...)
		plain, banded := mustRun(t, "predict", "m", "--grid", "0:6:9"), mustRun(t, "predict", "m", "--grid", "0:6:9", "--with", "bands")
		for _, name := range []string{"mean", "sd", "sd_obs"} {
			wantCells(t, plain, name, cells(t, banded, name)...)
		}
	}
}
