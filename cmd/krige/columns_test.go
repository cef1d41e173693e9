package main

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// wantFailure runs a command line that has to end with a status and a message.
func wantFailure(t *testing.T, stdin string, status int, message string, args ...string) {
	t.Helper()
	if r := krigeWith(t.Context(), stdin, args...); r.status != status || !strings.Contains(r.stderr, message) {
		t.Errorf("krige %q: got %+v, want status %d and %q", args, r, status, message)
	}
}

func TestLabelsGoInAndComeOut(t *testing.T) {
	// Far from the rows, each level has its own mean.
	inFolder(t, map[string]string{"d.csv": "t,k,y\n0,=A1,3\n100,\"b,c\",7\n"})
	flags := []string{"--category", "k", "--kernel", "se(variance=1, length=1)", "--noise-var", "1"}
	if got := cells(t, fitSynthetic(t, append(flags, "--save", "m", "--curve", "-")...), "k"); len(got) != 2*defaultCurvePoints {
		t.Errorf("the default curve has %d points, not a whole one for each level", len(got))
	}
	text := mustRun(t, "predict", "m", "--grid", "50")
	wantCells(t, text, "k", "'=A1", "b,c")
	wantNumbers(t, text, "mean", 3, 7)
	wantNumbers(t, mustRun(t, "predict", "m", "--grid", "50:50:1", "--grid", "b,c"), "mean", 7)
	wantNumbers(t, krigeWith(t.Context(), "k,t\n\"b,c\",50\n", "predict", "m", "-").stdout, "mean", 7)
	wantFailure(t, "", 2, `no level "z"`, "predict", "m", "--grid", "50", "--grid", "z")
	wantFailure(t, "t,k\n1,z\n", 1, "line 2", "predict", "m", "-")

	wantText(t, krigeWith(t.Context(), "t,k,y\n200,z,11\n0,=A1,103\n", "add", "m", "-").stderr, "1 new level (z)", "line 3: y is 103, far outside")
	wantNumbers(t, mustRun(t, "predict", "m", "--grid", "50", "--grid", "z"), "mean", 11)
}

func TestDriftIsHeldAtItsAverage(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "t,d,y\n0,0,1\n1,1,3\n2,5,11\n"})
	fitSynthetic(t, "--drift", "d", "--kernel", "se(variance=1, length=1)", "--noise-var", "1", "--save", "m")
	r := krige(t, "predict", "m", "--grid", "9")
	wantText(t, r.stderr, "d is held at its average")
	wantNumbers(t, r.stdout, "mean", 5)
	wantNumbers(t, mustRun(t, "predict", "m", "--grid", "9", "--grid", "0:3:2"), "mean", 1, 7)
}

func TestErrorsOfTheLibraryNameTheLine(t *testing.T) {
	const rows = "# note\nid,t,y\na,0,1\nb,1,NA\nb,2,3\nb,3,-1\n"
	fit := unit("fit", "-", "--x", "t", "--y", "y", "--transform", "log")
	wantFailure(t, rows, 1, "krige: standard input: line 6: y is -1", fit...)
	wantFailure(t, rows, 1, `group "b": standard input: line 6: y is -1`, append(fit, "--by", "id")...)
	saveUnit(t, "t,y\n0,2\n", "--transform", "log")
	wantFailure(t, rows, 1, "line 6: y is -1", "add", "m", "-")

	krigeWith(t.Context(), "a,b,y\n0,0,1\n", "fit", "-", "--x", "a,b", "--y", "y", "--kernel", "se(variance=1, length=9, sphere)", "--noise-var", "1", "--save", "m")
	wantFailure(t, "a,b\n0,NA\n0,0\n0,91\n", 1, "standard input: line 4: ", "predict", "m", "-")
	wantFailure(t, "", 2, "--grid: ", "sample", "m", "--grid", "0", "--grid", "0:91:2")
}

func TestLargeExactWorkIsOfferedNeighbours(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": synthetic(1000, wave)})
	wantFailure(t, "", 1, "approximate with --neighbours", unit("fit", "d.csv", "--x", "t", "--y", "y", "--max-memory", "1MB")...)
	saveUnit(t, "t,y\n0,2\n")
	sample := []string{"sample", "m", "--grid", "0:999:3000", "--max-memory", "20MB"}
	wantFailure(t, "", 1, "approximate with --neighbours", sample...)
	if r := krige(t, append(sample, "--neighbours", "10")...); len(cells(t, r.stdout, "draw1")) != 3000 || !strings.Contains(r.stderr, "approximate") {
		t.Errorf("got status %d and %q", r.status, r.stderr)
	}
}

func TestGeoTIFFHasEastAlongItsRows(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "lat,day,lon,v\n1,0,2,2\n"})
	mustRun(t, unit("fit", "d.csv", "--x", "1-3", "--y", "v", "--json", "--curve", "m.TIF", "--grid", "0:1:2", "--grid", "0", "--grid", "0:2:3")...)
	// The pixels run from the north-west, each with its mean and sd.
	var want []float64
	for _, lat := range []float64{1, 0} {
		for _, lon := range []float64{0, 1, 2} {
			k := math.Exp(-((lat-1)*(lat-1) + (lon-2)*(lon-2)) / 2)
			want = append(want, k, math.Sqrt(1-k*k/2))
		}
	}
	file := []byte(readFile(t, "m.TIF"))
	for i, pixels := 0, file[len(file)-8*len(want):]; i < len(want); i++ {
		if got := math.Float64frombits(binary.LittleEndian.Uint64(pixels[8*i:])); math.Abs(got-want[i]) > 1e-14 {
			t.Errorf("value %d is %v, want %v", i, got, want[i])
		}
	}
}

func TestRefusedOutputs(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": synthetic(6, wave)})
	for flags, message := range map[string]string{
		"--x t --curve c.xlsx":                       "CSV",
		"--x t --curve c.csv.gz":                     "CSV",
		"--x t --curve c.tif":                        "two inputs",
		"--x t --category band --curve c.tif":        "one level of band",
		"--x t,err --by band --curve c.tif":          "--by",
		"--x t --by band --curve c.csv --with terms": "needs a --kernel",
		"--x t --estimate ml --fold":                 "period",
		"--x t --estimate map":                       "bayes",
		"--x t --yerr-scale 2":                       "error bars",
		"--x t --kernel se(inputs=time)":             "time",
	} {
		wantFailure(t, "", 2, message, strings.Fields("fit d.csv --y y "+flags)...)
	}
	wantFiles(t, "d.csv")
}

func TestAddListsManyFarRowsBriefly(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n")
	rows := "t,v\n"
	for i := range mostListed + 5 {
		rows += strconv.Itoa(10*i) + "," + strconv.Itoa(50+i) + "\n"
	}
	wantText(t, krigeWith(t.Context(), rows, "add", "m", "-").stderr, "line 21: v is 69, far outside", "also far outside the prediction: lines 22-26")
}

func TestOutliersAreNamedByLine(t *testing.T) {
	rows := synthetic(60, func(t, band, noise float64) float64 {
		if int(t) == 20 {
			return 9
		}
		return wave(t, band, noise)
	})
	inFolder(t, map[string]string{"d.csv": "# a note\n" + rows})
	wantText(t, fitSynthetic(t, "--kernel", "se", "--save", "m"), "Outliers        1 row, on line 23\n")
	first := reportOf(t, "--kernel", "se")
	if again := reportOf(t, first.Flags...); !slices.Equal(first.Outliers, []int{21}) || !slices.Equal(again.Outliers, first.Outliers) {
		t.Errorf("the outliers are %v, and %v from the flags; want row 21", first.Outliers, again.Outliers)
	}
	r := krigeWith(t.Context(), "t,y\n30.7,-0.14\n40.7,-6\n", "add", "m", "-")
	if wantText(t, r.stderr, "line 3: y is -6, an outlier"); strings.Contains(r.stderr, "line 2") || strings.Contains(r.stderr, "far outside") {
		t.Errorf("too much is named in:\n%s", r.stderr)
	}
}

func TestAnEmptyModelTakesItsFirstLabels(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "t,k,y\n"})
	fitSynthetic(t, "--category", "k", "--kernel", "se(variance=1, length=1)", "--noise-var", "1", "--save", "m")
	krigeWith(t.Context(), "t,k,y\n0,a,3\n0,b,5\n", "add", "m", "-")
	text := mustRun(t, "predict", "m", "--grid", "99")
	wantCells(t, text, "k", "a", "b")
	wantNumbers(t, text, "mean", 3, 5)
}
