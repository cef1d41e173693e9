package main

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strconv"

	"github.com/krige/krige/bench"
)

// A benchMachine is what all timings of a run share.
type benchMachine struct {
	CPU     string  `json:"cpu"`
	Backend string  `json:"backend"`
	Threads int     `json:"threads"`
	Limit   float64 `json:"fma_limit_gflops"` // of one core
}

// A benchTiming is one line of output.
type benchTiming struct {
	name    string
	Case    bench.Op `json:"case"`
	N       int      `json:"n"`
	M       int      `json:"m,omitempty"`
	Seconds float64  `json:"seconds"`
	Rate    float64  `json:"gflops"`
	Share   float64  `json:"share"`
	benchMachine
}

// A benchFormat is a way to write timings as they come.
type benchFormat struct {
	header func(benchMachine) string
	line   func(io.Writer, benchTiming) error
}

func benchTable() benchFormat {
	const columns = "%-10s %6s %6s %10s %9s %7s\n"
	return benchFormat{
		header: func(m benchMachine) string {
			return fmt.Sprintf("CPU        %s\nBack end   %s\nFMA limit  %s GFLOP/s a core\nThreads    %d\n\n"+columns,
				m.CPU, m.Backend, bench.FormatFigure(m.Limit), m.Threads, "case", "n", "m", "time", "GFLOP/s", "share")
		},
		line: func(w io.Writer, t benchTiming) error {
			m := ""
			if t.M > 0 {
				m = strconv.Itoa(t.M)
			}
			_, err := fmt.Fprintf(w, columns, t.Case, strconv.Itoa(t.N), m,
				bench.FormatSeconds(t.Seconds), fmt.Sprintf("%.1f", t.Rate), fmt.Sprintf("%.0f%%", 100*t.Share))
			return err
		},
	}
}

func benchJSON() benchFormat {
	return benchFormat{
		header: func(benchMachine) string { return "" },
		line:   func(w io.Writer, t benchTiming) error { return json.NewEncoder(w).Encode(t) },
	}
}

func benchGoFormat() benchFormat {
	return benchFormat{
		// benchstat compares only runs whose "key: value" lines match, so the back
		// end and the limit stand in a line that it passes over.
		header: func(m benchMachine) string {
			return fmt.Sprintf("goos: %s\ngoarch: %s\ncpu: %s\nBack end %s, FMA limit %s GFLOP/s a core\n"+
				"Unit GFLOP/s better=higher\nUnit %%limit better=higher\n",
				runtime.GOOS, runtime.GOARCH, m.CPU, m.Backend, bench.FormatFigure(m.Limit))
		},
		// The time is already the mean of a round, and so counts as one iteration.
		line: func(w io.Writer, t benchTiming) error {
			_, err := fmt.Fprintf(w, "BenchmarkStandard/%s-%d\t1\t%.1f ns/op\t%.4g GFLOP/s\t%.3g %%limit\n",
				t.name, t.Threads, t.Seconds*1e9, t.Rate, 100*t.Share)
			return err
		},
	}
}
