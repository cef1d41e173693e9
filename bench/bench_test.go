package bench

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// everyOp returns a case for each kind of work, made from base.
func everyOp(base Case) (cases []Case) {
	for op := range preparers() {
		c := base
		c.Op = op
		switch op {
		case Period:
			c = Case{Op: op, Kernel: "periodic", N: 60, Inputs: 1, M: 1000}
		case Learn:
			c.Single = true
		}
		cases = append(cases, c)
	}
	slices.SortFunc(cases, func(a, b Case) int { return strings.Compare(string(a.Op), string(b.Op)) })
	return cases
}

// ran returns the case's job after two runs.
func ran(t *testing.T, c Case) *Job {
	t.Helper()
	job, err := c.Prepare(t.Context())
	if err != nil {
		t.Fatalf("%v: %v", c, err)
	}
	for range 2 {
		if _, err := job.Time(0); err != nil {
			t.Fatalf("%v: %v", c, err)
		}
	}
	return job
}

func TestJobsPassTheirChecks(t *testing.T) {
	for _, c := range slices.Concat(
		everyOp(Case{Kernel: "se", N: 21, Inputs: 3, M: 9, Strided: true}),
		everyOp(Case{Kernel: "matern32", N: 70, Inputs: 1, M: 9, Series: true}),
		[]Case{{Op: Cov, Kernel: "rq+periodic*sho+polynomial+linear+constant", N: 9, Inputs: 1, M: 3, Short: true}},
		[]Case{
			{Op: Fit, Kernel: "matern32", N: 400, Inputs: 2, Neighbours: 5},
			{Op: Likelihood, Kernel: "matern32", N: 400, Inputs: 2, Neighbours: 5},
			{Op: Likelihood, Kernel: "matern32+cycle*matern12", N: 200, Inputs: 1},
		},
		Standard(1),
	) {
		if err := ran(t, c).Check(); err != nil {
			t.Errorf("%v: %v", c, err)
		}
	}
}

// Moving an input after the run makes the result that of another problem.
func TestChecksCatchWrongResults(t *testing.T) {
	for _, op := range append(Algebra(), Batch, Cov, Predict, Mean, At, Gradient, Covariance, LeaveOneOut) {
		job := ran(t, Case{Op: op, Kernel: "se", N: 21, Inputs: 2, M: 1})
		p := job.Problem
		for _, values := range [][]float64{p.Points.Data, p.B.Data, p.Data.Y} {
			for i := range values {
				values[i] += 1e-3
			}
		}
		switch op {
		case Factorize:
			p.A.Data[0] += 1e-9
		case Inverse, Cond, Update, Downdate, Append:
			p.A.Data[0] += 1000
		}
		if job.Check() == nil {
			t.Errorf("%s passes its check", op)
		}
	}
}

func TestProblemFromFile(t *testing.T) {
	c := Case{Kernel: "se", N: 2, Inputs: 1, File: filepath.Join(t.TempDir(), "d.csv")}
	if err := os.WriteFile(c.File, []byte("# t,y,e\n1,2,9\n3,4,9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := c.Problem()
	if err != nil || !slices.Equal(p.Data.X.Data, []float64{1, 3}) || !slices.Equal(p.Data.Y, []float64{2, 4}) {
		t.Fatalf("got %+v, %v", p, err)
	}
	for _, size := range [][2]int{{3, 1}, {2, 3}, {0, 1}} {
		c.N, c.Inputs = size[0], size[1]
		if _, err := c.Problem(); err == nil {
			t.Errorf("%v: no error", c)
		}
	}
}

func TestBestTakesTurns(t *testing.T) {
	var order string
	timer := func(name string, rounds ...float64) Timer {
		return func(time.Duration) (float64, error) {
			order += name
			return rounds[strings.Count(order, name)-1], nil
		}
	}
	s := Schedule{Rounds: 3, Budget: math.MaxInt64}
	best, err := s.Best(timer("a", 3, 1, 2), timer("b", 4, 6, 5))
	if err != nil || order != "ababab" || !slices.Equal(best, []float64{1, 4}) {
		t.Errorf("got %v, %v in the order %s", best, err, order)
	}
	failure := errors.New("failed")
	job := Job{Run: func() error { return failure }}
	if _, err := s.Best(job.Time); !errors.Is(err, failure) {
		t.Errorf("got %v from a job that fails", err)
	}
}

func TestFormatSeconds(t *testing.T) {
	for seconds, want := range map[float64]string{
		1234: "1234 s", 0.99996: "1.00 s", 0.0123: "12.3 ms", 9.999e-6: "10.0 µs", 4.56e-7: "456 ns",
	} {
		if got := FormatSeconds(seconds); got != want {
			t.Errorf("%g: got %q, want %q", seconds, got, want)
		}
	}
}

func TestDescribeCPU(t *testing.T) {
	for info, want := range map[string]string{
		"cpu family\t: 6\nmodel\t\t: 60\nmodel name\t: Some CPU\n": "Some CPU (family 6, model 60)",
		"": runtime.GOARCH,
	} {
		if got := describeCPU([]byte(info)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
