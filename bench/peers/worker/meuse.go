package main

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// The spherical variogram of ln zinc that gstat's tutorial fits, rounded.
const meuseSill, meuseRange, meuseNugget = 0.59, 900, 0.05

// meuseGrid returns the path of the grid, which lies beside the table of sites.
func meuseGrid(c bench.Case) string { return filepath.Join(filepath.Dir(c.File), "meuse-grid.csv") }

// meuseJob times the fit as well as the prediction, since gstat's krige does both.
func meuseJob(c bench.Case) (*bench.Job, error) {
	sites, errSites := readColumns(c.File, "x", "y")
	zinc, errZinc := readColumns(c.File, "zinc")
	grid, errGrid := readColumns(meuseGrid(c), "x", "y")
	if err := errors.Join(errSites, errZinc, errGrid); err != nil {
		return nil, err
	}
	data := gp.Data{X: sites}
	for _, z := range zinc.Data {
		data.Y = append(data.Y, math.Log(z))
	}
	cfg := gp.Config{
		Kernel:   kernels.Spherical{Variance: kernels.Fixed(meuseSill), Length: kernels.Fixed(meuseRange)},
		NoiseVar: kernels.Fixed(meuseNugget),
	}
	mean, variance := make([]float64, grid.Rows), make([]float64, grid.Rows)
	return &bench.Job{
		Run: func() error {
			model, err := gp.Fit(context.Background(), data, cfg)
			if err != nil {
				return err
			}
			return model.Predict(mean, variance, grid)
		},
		Result: func() []float64 {
			values := slices.Clone(mean)
			for _, v := range variance {
				values = append(values, v+meuseNugget) // the kriging variance is that of an observation
			}
			return values
		},
	}, nil
}

// gstatJob keeps one R running, so that its start is not timed. R ends when the
// worker does, since its input is then closed.
func gstatJob(c bench.Case) (*bench.Job, error) {
	r := exec.Command("Rscript", "meuse.R", c.File, meuseGrid(c), fmt.Sprint(meuseSill), fmt.Sprint(meuseRange), fmt.Sprint(meuseNugget))
	r.Env, r.Stderr = append(os.Environ(), "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"), os.Stderr
	requests, errIn := r.StdinPipe()
	output, errOut := r.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	if err := r.Start(); err != nil {
		return nil, err
	}
	replies := bufio.NewReader(output)
	var values []float64
	ask := func(request string) error {
		_, errWrite := fmt.Fprintln(requests, request)
		reply, errRead := replies.ReadString('\n')
		if err := errors.Join(errWrite, errRead); err != nil {
			return fmt.Errorf("meuse.R has stopped: %w", err)
		}
		var err error
		values, err = parseFloats(strings.Fields(reply))
		return err
	}
	return &bench.Job{
		Run:    func() error { return ask("run") },
		Check:  func() error { return ask("result") },
		Result: func() []float64 { return values },
	}, ask("run") // which waits for R to load its packages
}

// readColumns returns the named columns of a CSV file with a header.
func readColumns(path string, names ...string) (linalg.Matrix, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return linalg.Matrix{}, err
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		return linalg.Matrix{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) < 2 {
		return linalg.Matrix{}, fmt.Errorf("%s has no rows", path)
	}
	m := linalg.NewMatrix(len(rows)-1, len(names))
	for j, name := range names {
		column := slices.Index(rows[0], name)
		if column < 0 {
			return m, fmt.Errorf("%s has no column %s", path, name)
		}
		for i, row := range rows[1:] {
			if m.Row(i)[j], err = strconv.ParseFloat(row[column], 64); err != nil {
				return m, fmt.Errorf("%s: row %d: %w", path, i+1, err)
			}
		}
	}
	return m, nil
}

func parseFloats(words []string) (values []float64, err error) {
	values = make([]float64, len(words))
	for i, word := range words {
		if values[i], err = strconv.ParseFloat(word, 64); err != nil {
			return nil, err
		}
	}
	return values, nil
}
