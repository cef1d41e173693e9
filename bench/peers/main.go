// Peers times krige beside other libraries, on the same work in the same run,
// checks that their results agree, and prints the comparison as Markdown.
//
// Run it in its own folder, since it builds its workers there:
//
//	go run . -python PYTHON -data FOLDER
//	go run . -python PYTHON -suite 'cholesky|fit' -run 'n=(256|500)\b'
//
// docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"

	"github.com/krige/krige/bench"
)

type options struct {
	suite, run               string
	python, data, json, docs string
	list, resume             bool
	limit                    time.Duration
	schedule                 bench.Schedule
}

func main() {
	o := options{schedule: bench.DefaultSchedule()}
	flag.StringVar(&o.suite, "suite", "", "time the suites whose whole name matches this `pattern`, or all (default: those that the page needs)")
	flag.StringVar(&o.run, "run", "", "time only the rows whose name holds a match of this `pattern`")
	flag.BoolVar(&o.list, "list", false, "name the rows, and time nothing")
	flag.StringVar(&o.python, "python", "python3", "the `interpreter` that has the Python peers; empty leaves them out")
	flag.StringVar(&o.data, "data", "", "the `folder` of the real data sets; without it their rows are left out")
	flag.StringVar(&o.json, "json", "", "add each result to this `file`")
	flag.BoolVar(&o.resume, "resume", false, "take the rows that the JSON file holds from there, and time only the others")
	flag.DurationVar(&o.limit, "for", 0, "start no row after this `time`")
	flag.IntVar(&o.schedule.Rounds, "rounds", o.schedule.Rounds, "take the best of `N` rounds")
	flag.DurationVar(&o.schedule.Budget, "budget", o.schedule.Budget, "give a library no third round or later once it has taken this `time`")
	flag.StringVar(&o.docs, "docs", "", "put the tables into performance.md in this `folder`, and draw img/speed.svg")
	flag.Parse()
	if flag.NArg() > 0 || o.schedule.Rounds < 1 || o.schedule.Budget < 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compare(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func compare(ctx context.Context, o options, tables, progress io.Writer) error {
	chosen, err := o.choose()
	if err != nil {
		return err
	}
	if o.list {
		for _, s := range chosen {
			for _, r := range s.rows {
				fmt.Fprintf(tables, "%-11s %s\n", s.name, r.name())
			}
		}
		return nil
	}
	rec, err := loadRecord(o.json)
	if err != nil {
		return err
	}
	err = o.measure(ctx, chosen, rec, progress)
	for _, s := range rec.sections(chosen) {
		if s.text != "" {
			fmt.Fprintf(tables, "### %s\n\n%s\n", s.name, s.text)
		}
	}
	if o.docs == "" || len(rec.Suites) == 0 || ctx.Err() != nil {
		return err
	}
	// A row that failed, or was not reached in time, does not hold back the others.
	return errors.Join(err, publish(o.docs, rec))
}

// choose returns the suites that the options name, each with its chosen rows.
func (o options) choose() (chosen []suite, err error) {
	suitePattern, errSuite := regexp.Compile("^(" + o.suite + ")$")
	rowPattern, errRow := regexp.Compile(o.run)
	if err := errors.Join(errSuite, errRow); err != nil {
		return nil, err
	}
	for _, s := range suites() {
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return !rowPattern.MatchString(r.name()) })
		if len(s.rows) > 0 && (o.suite == "all" || o.suite == "" && s.reach != onRequest || suitePattern.MatchString(s.name)) {
			chosen = append(chosen, s)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no row matches; -suite all -list names them")
	}
	return chosen, nil
}

// measure adds the rows to the record. One that fails does not stop the others.
func (o options) measure(ctx context.Context, chosen []suite, rec *record, progress io.Writer) error {
	workers, err := newLauncher(o.python)
	if err != nil {
		return err
	}
	defer workers.close()
	m := meter{launcher: workers, schedule: o.schedule, data: o.data}
	began, failed := time.Now(), 0
	fmt.Fprintln(progress, "CPU:", rec.CPU)
	described := map[platform]bool{}
	for _, s := range chosen {
		for _, r := range s.rows {
			_, known := rec.Suites[s.name][r.name()]
			switch {
			case known && o.resume:
				continue
			case r.File != "" && o.data == "":
				fmt.Fprintf(progress, "%-11s %s needs -data\n", s.name, r.name())
				continue
			case ctx.Err() != nil || o.limit > 0 && time.Since(began) > o.limit:
				return errors.New("stopped early; -json with -resume goes on from here")
			}
			if !described[s.platform] && s.platform.hasPython() {
				if rec.Machines[s.platform], err = m.describe(s.platform); err != nil {
					return err
				}
				described[s.platform] = true
			}
			measured, err := m.measure(s.platform, r)
			if err != nil {
				fmt.Fprintf(progress, "%-11s %s FAILS: %v\n", s.name, r.name(), err)
				failed++
				continue
			}
			done := result{r, measured}
			fmt.Fprintf(progress, "%-11s %s\n", s.name, done.line())
			rec.add(s, done)
			if err := rec.save(o.json); err != nil {
				return err
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("rows that failed: %d", failed)
	}
	return nil
}
