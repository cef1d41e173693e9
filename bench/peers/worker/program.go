package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
)

// A program is the command krige, with a folder for the table that it reads.
type program struct{ path, folder string }

func (k program) table() string { return filepath.Join(k.folder, "table.csv") }

// job returns a job that times a whole process, from its start to its exit.
func (k program) job(c bench.Case) (*bench.Job, error) {
	p, err := c.Problem()
	if err != nil {
		return nil, err
	}
	args := []string{"fit", k.table(), "--x=x", "--y=y", "--mean=zero", "--kernel=" + p.KernelText, fmt.Sprint("--noise-var=", bench.NoiseVar)}
	var table []byte
	parse := logLikelihoods
	switch c.Op {
	case wire.Read, wire.ReadFit:
		args, table = append(args, "--json"), curveTable(p, c.M)
	case wire.Survey:
		args, table = append(args, "--by=star"), surveyTable(p)
	case wire.Curve:
		args, table, parse = append(args, "--curve=-", fmt.Sprint("--grid=0:1:", c.M)), curveTable(p, 17), curveMeans
	case wire.Choose:
		args = []string{"fit", c.File, fmt.Sprint("--x=1-", c.Inputs), fmt.Sprint("--y=", c.Inputs+1), "--json"}
	default:
		return nil, fmt.Errorf("the command has no job for %s", c.Op)
	}
	var stdout bytes.Buffer
	var values []float64
	fit := func() error { return k.run(&stdout, args...) }
	check := func() (err error) {
		values, err = parse(&stdout)
		return err
	}
	job := &bench.Job{Problem: p, Run: fit, Check: check, Result: func() []float64 { return values }}
	if c.Op == wire.Read { // a fit afterwards shows that the numbers are right
		job.Run = func() error { return k.readOnly(c.N) }
		job.Check = func() error { return errors.Join(fit(), check()) }
	}
	return job, os.WriteFile(k.table(), table, 0o600)
}

func (k program) run(stdout *bytes.Buffer, args ...string) error {
	var stderr bytes.Buffer
	stdout.Reset()
	run := exec.Command(k.path, args...)
	run.Stdout, run.Stderr = stdout, &stderr
	if err := run.Run(); err != nil {
		return fmt.Errorf("%w: %s", err, &stderr)
	}
	return nil
}

// readOnly has the program read its table and no more. No command does just that, but a dense
// fit of so many rows is refused as soon as they are all read and checked.
func (k program) readOnly(rows int) error {
	err := k.run(new(bytes.Buffer), "fit", k.table(), "--kernel=se(variance=1, length=1)", "--noise-var=1")
	if refusal := fmt.Sprintf("a fit of %d rows needs", rows); !strings.Contains(fmt.Sprint(err), refusal) {
		return errors.Join(fmt.Errorf("krige did not say %q", refusal), err)
	}
	return nil
}

func curveTable(p *bench.Problem, digits int) []byte {
	table := []byte("x,y\n")
	for i, y := range p.Data.Y {
		table = fmt.Appendf(table, "%.*g,%.*g\n", digits, p.Data.X.Row(i)[0], digits, y)
	}
	return table
}

// surveyTable gives each star the problem's curve at an amplitude of its own.
func surveyTable(p *bench.Problem) []byte {
	table := []byte("star,x,y\n")
	for star := range p.M {
		for i, y := range p.Data.Y {
			table = fmt.Appendf(table, "star%d,%.6f,%.4f\n", star, p.Data.X.Row(i)[0], y*(0.5+p.Points.Row(star)[0]))
		}
	}
	return table
}

func logLikelihoods(output *bytes.Buffer) (values []float64, err error) {
	for lines := json.NewDecoder(output); lines.More(); {
		var fit struct {
			LogLikelihood float64 `json:"log_likelihood"`
		}
		if err := lines.Decode(&fit); err != nil {
			return nil, err
		}
		values = append(values, fit.LogLikelihood)
	}
	return values, nil
}

func curveMeans(output *bytes.Buffer) (values []float64, err error) {
	rows, err := csv.NewReader(output).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		mean, err := strconv.ParseFloat(row[1], 64)
		if err != nil {
			return nil, err
		}
		values = append(values, mean)
	}
	return values, nil
}
