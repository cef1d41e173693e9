package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/krige/krige/linalg/simd"
)

func TestBenchTable(t *testing.T) {
	cases := []string{"factorize", "solve", "batch", "cov", "fit", "predict"}
	args := []string{"bench", "--sizes", "9"}
	if testing.Short() {
		cases, args = cases[:1], append(args, "--cases", cases[0])
	}
	out := mustRun(t, args...)
	wantText(t, out, "CPU", "Back end   "+simd.Name(), "FMA limit")
	for _, name := range cases {
		if !regexp.MustCompile(`(?m)^` + name + ` +9 +\d* +[\d.]+ .?s +[\d.]+ +\d+%$`).MatchString(out) {
			t.Errorf("no line for %s in:\n%s", name, out)
		}
	}
}

// benchJSONLine returns the one timing of a run with --json.
func benchJSONLine(t *testing.T, flags ...string) (timing benchTiming) {
	t.Helper()
	out := mustRun(t, append([]string{"bench", "--json", "--cases", "factorize", "--sizes", "30"}, flags...)...)
	if err := json.Unmarshal([]byte(out), &timing); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return timing
}

func TestBenchJSON(t *testing.T) {
	threads, before := min(2, runtime.NumCPU()), runtime.GOMAXPROCS(0)
	got := benchJSONLine(t, fmt.Sprint("--threads=", threads))
	const gigaflops = 30 * 30 * 30 / 3 / 1e9
	if got.Case != "factorize" || got.N != 30 || got.Threads != threads || got.Backend != simd.Name() ||
		!(math.Abs(got.Rate*got.Seconds/gigaflops-1) < 1e-12) ||
		!(math.Abs(got.Share*got.Limit*float64(threads)/got.Rate-1) < 1e-12) {
		t.Errorf("got %+v", got)
	}
	if runtime.GOMAXPROCS(0) != before {
		t.Error("GOMAXPROCS was not restored")
	}
}

func TestBenchForBenchstat(t *testing.T) {
	out := mustRun(t, "bench", "--benchstat", "--cases", "fit", "--sizes", "9", "--count", "2")
	line := regexp.MustCompile(`(?m)^BenchmarkStandard/fit/kernel=se/inputs=4/n=9-1\t1\t\S+ ns/op\t\S+ GFLOP/s\t\S+ %limit$`)
	if len(line.FindAllString(out, -1)) != 2 {
		t.Errorf("want two lines of Go's format in:\n%s", out)
	}
}

func TestBenchOnOtherBackends(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a process")
	}
	t.Setenv(asCommand, "1")
	for _, name := range backendNames() {
		if got := benchJSONLine(t, "--backend", name).Backend; got != name {
			t.Errorf("--backend %s ran on %s", name, got)
		}
	}
}

func TestBenchRefusesWrongFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--cases fit,cholesky": "factorize",
		"--sizes 0":            "count of rows",
		"--sizes 10,":          "count of rows",
		"--sizes 1000000":      "count of rows",
		"--threads 0":          "--threads",
		"--threads 1000000":    "--threads",
		"--count 0":            "--count",
		"--json --benchstat":   "exclude each other",
		"--backend sse":        simd.Name(),
	} {
		r := krige(t, append([]string{"bench"}, strings.Fields(flags)...)...)
		if r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: got %+v, want status 2 and %q", flags, r, want)
		}
	}
}

// BenchmarkFitByGroup fits 2,000 synthetic curves of 300 points. With -cpu 1,2 it
// shows the gain from a second thread.
func BenchmarkFitByGroup(b *testing.B) {
	table := []byte("star,x,y\n")
	for i := range 2000 * 300 {
		table = fmt.Appendf(table, "star%d,%d,%.4f\n", i/300, i%300, math.Sin(float64(i)/40))
	}
	b.Chdir(b.TempDir())
	if err := os.WriteFile("survey.csv", table, 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		r := krigeWith(b.Context(), "", "fit", "survey.csv", "--x=x", "--y=y", "--by=star", "--kernel=se(variance=1, length=90)", "--noise-var=0.01")
		if r.status != 0 {
			b.Fatal(r.stderr)
		}
	}
}
