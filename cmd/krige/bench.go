package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/linalg/phrase"
	"github.com/krige/krige/linalg/simd"
)

// maxBenchSize keeps a kernel matrix and its factor within 5 GB, and within
// 1.2 GB where addresses have 32 bits.
const maxBenchSize = 10_000 * strconv.IntSize / 32

func benchCommand() command {
	return command{
		name:    "bench",
		usage:   "[flags]",
		summary: "time the main operations on this machine",
		details: `It measures the FMA limit, which is the rate of a core that does nothing but
multiply-adds. Then it times each case on synthetic data of 4 inputs, under the
kernel se, and checks the result. The share is of the limit times the threads.

  Case        Work on n rows                            Flops counted
  factorize   Cholesky factorisation                    n³/3
  solve       solving with it, for m columns            2n²m
  batch       n small factorisations of order m         nm³/3
  cov         assembling kernel values for m points     42nm
  fit         a whole fit, with every value given       n³/3
  predict     mean and variance at m points             n²m`,
		example: "krige bench\nkrige bench --cases factorize,fit --sizes 500,4000 --threads 2\n" +
			"krige bench --benchstat --count 10 > new.txt",
		setup: func(flags *flag.FlagSet) action {
			b := &benchFlags{flags: flags}
			flags.StringVar(&b.cases, "cases", strings.Join(benchCaseNames(), ","), "the `NAMES` of the cases to time (default all)")
			const sizes = "64,256,1000,2000"
			flags.StringVar(&b.sizes, "sizes", sizes, "the counts of `ROWS` (default "+sizes+")")
			flags.IntVar(&b.threads, "threads", 1, "use `N` threads (default 1)")
			flags.IntVar(&b.count, "count", 1, "time each case `N` times (default 1)")
			flags.StringVar(&b.backend, "backend", simd.Name(), "use the back end `NAME`: "+strings.Join(backendNames(), ", "))
			flags.BoolVar(&b.json, "json", false, "write a JSON line for each timing")
			flags.BoolVar(&b.benchstat, "benchstat", false, "write Go's benchmark format, which benchstat reads")
			return b.run
		},
	}
}

type benchFlags struct {
	flags                 *flag.FlagSet
	cases, sizes, backend string
	threads, count        int
	json, benchstat       bool
}

func benchCaseNames() (names []string) {
	for _, c := range bench.Standard(1) {
		names = append(names, string(c.Op))
	}
	return slices.Compact(names)
}

func backendNames() []string {
	names := []string{simd.Name()}
	for _, other := range simd.Alternatives() {
		names = append(names, other.Name)
	}
	return names
}

func (b *benchFlags) run(ctx context.Context, env *env, _ []string) error {
	cases, err := b.chosen()
	switch {
	case err != nil:
		return err
	case b.threads < 1 || b.threads > runtime.NumCPU():
		return usagef("--threads must be from 1 to %d, the count of this machine's CPUs", runtime.NumCPU())
	case b.count < 1:
		return usagef("--count must be at least 1")
	case b.json && b.benchstat:
		return usagef("--json and --benchstat exclude each other")
	case b.backend != simd.Name():
		return b.runOnBackend(ctx, env)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(b.threads))

	format := benchTable()
	if b.json {
		format = benchJSON()
	} else if b.benchstat {
		format = benchGoFormat()
	}
	schedule := bench.DefaultSchedule()
	machine := benchMachine{CPU: bench.CPU(), Backend: simd.Name(), Threads: b.threads, Limit: schedule.FMALimit() / 1e9}
	if _, err := fmt.Fprint(env.stdout, format.header(machine)); err != nil {
		return err
	}
	for _, c := range cases {
		for range b.count {
			timing, err := timeCase(ctx, schedule, machine, c)
			if err != nil {
				return fmt.Errorf("%v: %w", c, err)
			}
			if err := format.line(env.stdout, timing); err != nil {
				return err
			}
		}
	}
	return nil
}

// chosen returns the cases that the flags name, each at all its sizes in a row.
func (b *benchFlags) chosen() (cases []bench.Case, err error) {
	var sizes []int
	for text := range strings.SplitSeq(b.sizes, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || n < 1 || n > maxBenchSize {
			return nil, usagef("--sizes: %s is not a count of rows from 1 to %d", phrase.Quote(text), maxBenchSize)
		}
		sizes = append(sizes, n)
	}
	for name := range strings.SplitSeq(b.cases, ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(benchCaseNames(), name) {
			return nil, unknown("case", name, benchCaseNames())
		}
		for i, c := range bench.Standard(1) {
			if string(c.Op) != name {
				continue
			}
			for _, n := range sizes {
				cases = append(cases, bench.Standard(n)[i])
			}
		}
	}
	return cases, nil
}

func timeCase(ctx context.Context, schedule bench.Schedule, machine benchMachine, c bench.Case) (benchTiming, error) {
	runtime.GC() // the last case's matrices
	job, err := c.Prepare(ctx)
	if err != nil {
		return benchTiming{}, err
	}
	best, err := schedule.Best(job.Time)
	if err != nil {
		return benchTiming{}, err
	}
	rate := job.Flops / best[0] / 1e9
	return benchTiming{
		benchMachine: machine, name: c.String(), Case: c.Op, N: c.N, M: c.M,
		Seconds: best[0], Rate: rate, Share: rate / machine.Limit / float64(machine.Threads),
	}, errors.Join(job.Check(), ctx.Err())
}

// runOnBackend runs the command again in a new process, since a process keeps
// its back end for life.
func (b *benchFlags) runOnBackend(ctx context.Context, env *env) error {
	others := simd.Alternatives()
	i := slices.IndexFunc(others, func(a simd.Alternative) bool { return a.Name == b.backend })
	if i < 0 {
		return usagef("--backend: %s cannot run here; choose from %s", phrase.Quote(b.backend), strings.Join(backendNames(), ", "))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"bench"}
	b.flags.Visit(func(f *flag.Flag) {
		if f.Name != "backend" {
			args = append(args, "--"+f.Name+"="+f.Value.String())
		}
	})
	child := exec.CommandContext(ctx, self, args...)
	child.Env = append(os.Environ(), "GODEBUG="+os.Getenv("GODEBUG")+","+others[i].GODEBUG)
	child.Stdout, child.Stderr = env.stdout, env.stderr
	if err := child.Run(); err != nil {
		return fmt.Errorf("the run on %s: %w", b.backend, err)
	}
	return nil
}
