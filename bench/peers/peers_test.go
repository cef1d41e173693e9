package main

import (
	"encoding/xml"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
)

var once = bench.Schedule{Rounds: 1, Budget: time.Second}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// madeUp returns a record of all rows, in which krige takes 1 ms and the faster of two peers 4 ms.
func madeUp() *record {
	rec, _ := loadRecord("") // which reads nothing
	for _, s := range suites() {
		for _, r := range s.rows {
			rec.add(s, result{row: r, measurement: measurement{
				Krige:       timing{Seconds: 1e-3, Memory: 1e6},
				Peers:       []timing{{Name: "slow", Seconds: 9e-3}, {Name: "a <b>", Seconds: 4e-3, Memory: 1e5}},
				FlopSeconds: 0.5e-3,
			}})
		}
	}
	return rec
}

func TestRowsHaveNamesOfTheirOwn(t *testing.T) {
	rec := madeUp()
	for _, s := range suites() {
		if len(rec.Suites[s.name]) != len(s.rows) {
			t.Errorf("%s has %d rows under %d names", s.name, len(s.rows), len(rec.Suites[s.name]))
		}
	}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct {
		options
		want []string
	}{
		{options{run: "fit se d=. n=(32|20000)$"}, []string{"fit"}},
		{options{suite: "all", run: "fit se d=. n=(32|20000)$"}, []string{"fit", "large"}},
		{options{suite: "wide|se"}, []string{"wide"}},
		{options{suite: "fit", run: "factorize"}, nil},
		{options{run: "("}, nil},
	} {
		chosen, err := c.choose()
		var got []string
		for _, s := range chosen {
			got = append(got, s.name)
		}
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("-suite %q -run %q: got %q, %v", c.suite, c.run, got, err)
		}
	}
}

func TestComparisonTable(t *testing.T) {
	rows := suite{name: "cholesky", platform: native, rows: choleskyRows(256)}
	want := "| Work | krige | Fastest peer | Ratio | Share | Floor | Target |\n|---|---|---|---|---|---|---|\n" +
		"| `factorize se d=4 n=256` | 1.00 ms | a <b>, 4.00 ms | 4.00× | 50% | 2× or 72%: yes | 90% and 1×: **no** |\n"
	if got := comparisonTable(madeUp().results(rows)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestWideTable(t *testing.T) {
	rows := wideRows()
	against := func(i int, seconds float64) result {
		return result{rows[i], measurement{Krige: timing{Seconds: 1}, Peers: []timing{{Name: "p", Seconds: seconds}}}}
	}
	alone := result{rows[len(rows)-1], measurement{Krige: timing{Seconds: 1}, CopySeconds: 0.9}}
	got := wideTable([]result{against(0, 18), against(1, 0.5), alone})
	wantText(t, got, "Rows: 3, of which 1 miss", "peer: 2, of which 1 are", "**3.00×**", "90% of a copy")
	if strings.Index(got, "0.500×") > strings.Index(got, "18.0×") {
		t.Errorf("the worst row is not first:\n%s", got)
	}
}

func TestAgree(t *testing.T) {
	own := []float64{0, 1000}
	if err := agree(own, []float64{9e-7, 1000.0009}, 1e-6); err != nil {
		t.Error(err)
	}
	for _, other := range [][]float64{{2e-6, 1000}, {0, 1000.002}, {0, math.NaN()}, {0}} {
		if agree(own, other, 1e-6) == nil {
			t.Errorf("%v agrees with %v", other, own)
		}
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("GODEBUG", "")
	t.Setenv("OPENBLAS_CORETYPE", "Nehalem")
	t.Setenv("OPENBLAS_L2_SIZE", "64")
	for on, want := range map[platform][]string{native: nil, avx2: {"OPENBLAS_CORETYPE=Haswell", "OPENBLAS_L2_SIZE=512"}} {
		got := slices.DeleteFunc(environment(on), func(v string) bool { return !strings.HasPrefix(v, "OPENBLAS_") })
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", on, got, want)
		}
	}
}

// The real page must have a place for every suite.
func TestPublish(t *testing.T) {
	docs := t.TempDir()
	if err := os.CopyFS(docs, os.DirFS("../../docs")); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		if err := publish(docs, madeUp()); err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(filepath.Join(docs, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	page := read("performance.md")
	wantText(t, page, "# Performance", "| `fit se d=4 n=32` | 1.00 ms |", "| Fit, 256 rows | 1.00 ms | a <b>, 4.00 ms | 4.00× |")
	if read("performance.md") != page {
		t.Error("a second run changes the page")
	}
	var svg struct {
		Bars  []struct{} `xml:"rect"`
		Texts []string   `xml:"text"`
	}
	err := xml.Unmarshal([]byte(read("img/speed.svg")), &svg)
	if err != nil || len(svg.Bars) != len(headlines) || !slices.Contains(svg.Texts, " a <b>") {
		t.Errorf("the chart has %d bars and the texts %q: %v", len(svg.Bars), svg.Texts, err)
	}
	if _, err := replaceSection("<!-- end --> <!-- fit -->", section{name: "fit"}); err == nil {
		t.Error("a page without a place for the table is accepted")
	}
}

func TestCompareWithGonumAndResume(t *testing.T) {
	o := options{suite: "cholesky", run: "n=101$", json: filepath.Join(t.TempDir(), "r.json"), resume: true, schedule: once}
	var first, second, progress strings.Builder
	if err := compare(t.Context(), o, &first, io.Discard); err != nil {
		t.Fatal(err)
	}
	wantText(t, first.String(), "FMA limit", "`factorize se d=4 n=101`", "gonum, ")
	if err := compare(t.Context(), o, &second, &progress); err != nil || second.String() != first.String() || progress.Len() > 0 {
		t.Errorf("resuming gives %v\n%s%s", err, &progress, &second)
	}
}

func TestMeasure(t *testing.T) {
	workers, err := newLauncher("")
	if err != nil {
		t.Fatal(err)
	}
	defer workers.close()
	m := meter{launcher: workers, schedule: once, data: t.TempDir()}

	command := peer{name: "again", library: wire.Command}
	for _, op := range []bench.Op{wire.Read, wire.Survey, wire.Curve} {
		got, err := m.measure(native, row{Case: dense(op, "se", 1, 20, 5), peers: []peer{command, scikitLearn}})
		if err != nil || len(got.Peers) != 1 || got.Krige.Seconds <= 0 {
			t.Errorf("%s: got %+v, %v", op, got, err)
		}
	}
	for want, r := range map[string]row{
		"gonum has no job": {Case: dense(bench.Fit, "se", 1, 20, 0), peers: []peer{gonum}},
		"energy-train.csv": {Case: bench.RealData()[0]},
	} {
		if _, err := m.measure(native, r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
