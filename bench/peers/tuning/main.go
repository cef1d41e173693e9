// Tuning compares package optimize with Optuna's GP and TPE samplers, all at their
// defaults, and prints the comparison as Markdown. Run it in bench/peers:
//
//	go run ./tuning                       # krige beside Optuna's stored regrets
//	go run ./tuning -python PYTHON        # first work out those that are not stored
//	go run ./tuning -python PYTHON -time  # the time for an ask
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/krige/krige/gp/optimize"
)

// A study is one run of a sampler.
type study struct {
	Sampler string
	Space   []optimize.Param
	Seed    uint64
	Known   []optimize.Trial // told before the first ask
	Asks    int
}

// A step is a trial, and how long its ask took.
type step struct {
	optimize.Trial
	Seconds float64
}

// A runner carries out a study of a function.
type runner func(s study, value func([]float64) float64) ([]step, error)

// A record holds regrets by seed, under keys such as "gp Branin 30".
type record struct {
	Versions string
	Regrets  map[string][]float64
}

func key(sampler string, f function, budget int) string {
	return fmt.Sprint(sampler, " ", f.name, " ", budget)
}

func main() {
	python := flag.String("python", "", "the `interpreter` that has Optuna and PyTorch")
	stored := flag.String("json", "tuning/optuna.json", "the `file` that keeps Optuna's regrets")
	seeds := flag.Int("seeds", 20, "run each function with this `number` of seeds")
	timing := flag.Bool("time", false, "time an ask, and measure no regret")
	flag.Parse()
	log.SetFlags(0)
	runtime.GOMAXPROCS(1)

	var peer *optuna
	var err error
	if *python != "" {
		if peer, err = startOptuna(*python); err != nil {
			log.Fatal(err)
		}
	}
	switch {
	case *seeds < 1:
		err = errors.New("-seeds must be at least 1")
	case !*timing:
		err = compareRegrets(os.Stdout, peer, *stored, *seeds)
	case peer == nil:
		err = errors.New("-time needs -python")
	default:
		err = compareTimes(os.Stdout, peer)
	}
	if peer != nil {
		err = errors.Join(err, peer.close())
	}
	if err != nil {
		log.Fatal(err)
	}
}

// compareRegrets writes the table of regrets. Unless peer is nil, it first
// completes the stored ones.
func compareRegrets(w io.Writer, peer *optuna, path string, seeds int) error {
	r := record{Regrets: map[string][]float64{}}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if peer != nil {
		r.Versions = peer.versions
		if err := errors.Join(r.complete("gp", peer.run, seeds), r.complete("tpe", peer.run, seeds), r.save(path)); err != nil {
			return err
		}
	}
	if err := r.complete("krige", runKrige, seeds); err != nil {
		return err
	}
	return r.writeTable(w, seeds)
}

// complete runs the studies of a sampler that r lacks.
func (r *record) complete(sampler string, run runner, seeds int) error {
	for _, f := range functions {
		for seed := len(r.Regrets[key(sampler, f, f.budgets[0])]); seed < seeds; seed++ {
			steps, err := run(study{Sampler: sampler, Space: f.space, Seed: uint64(seed), Asks: slices.Max(f.budgets)}, f.value)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", sampler, f.name, err)
			}
			best := math.Inf(1)
			for i, s := range steps {
				if best = min(best, s.Y); slices.Contains(f.budgets, i+1) {
					k := key(sampler, f, i+1)
					r.Regrets[k] = append(r.Regrets[k], best-f.least)
				}
			}
		}
	}
	return nil
}

func (r *record) save(path string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.ReplaceAll(string(text), "],", "],\n")+"\n"), 0o644)
}

func (r *record) writeTable(w io.Writer, seeds int) error {
	fmt.Fprintf(w, "%s; %d seeds.\n\n", r.Versions, seeds)
	fmt.Fprintln(w, "| Function | Trials | krige | Optuna GP | Optuna TPE | krige over GP |\n|---|---|---|---|---|---|")
	logRatio := 0.0
	for _, f := range functions {
		var ratio float64
		for _, budget := range f.budgets {
			var medians [3]float64
			for i, sampler := range []string{"krige", "gp", "tpe"} {
				k := key(sampler, f, budget)
				if len(r.Regrets[k]) < seeds {
					return fmt.Errorf("%q has under %d stored seeds; give -python", k, seeds)
				}
				medians[i] = median(r.Regrets[k][:seeds])
			}
			ratio = medians[0] / medians[1]
			fmt.Fprintf(w, "| %s | %d | %.3g | %.3g | %.3g | %.2g |\n", f.name, budget, medians[0], medians[1], medians[2], ratio)
		}
		logRatio += math.Log(ratio) / float64(len(functions))
	}
	_, err := fmt.Fprintf(w, "| Geometric mean, at each function's last row | | | | | %.2g |\n", math.Exp(logRatio))
	return err
}

// compareTimes writes the median time of the asks from 48 to 52 trials of
// Hartmann-6. All samplers start from the same trials, and get one ask to warm up.
func compareTimes(w io.Writer, peer *optuna) error {
	f := hartmann6
	seconds := map[string][]float64{}
	for seed := range uint64(3) {
		steps, err := runKrige(study{Space: f.space, Seed: seed, Asks: 47}, f.value)
		if err != nil {
			return err
		}
		s := study{Space: f.space, Seed: seed, Asks: 6}
		for _, known := range steps {
			s.Known = append(s.Known, known.Trial)
		}
		for i, run := range []runner{runKrige, peer.run, peer.run} {
			s.Sampler = []string{"krige", "gp", "tpe"}[i]
			if steps, err = run(s, f.value); err != nil {
				return err
			}
			for _, timed := range steps[1:] {
				seconds[s.Sampler] = append(seconds[s.Sampler], timed.Seconds)
			}
		}
	}
	own, gp, tpe := median(seconds["krige"]), median(seconds["gp"]), median(seconds["tpe"])
	_, err := fmt.Fprintf(w, "An ask: krige %.3g ms, Optuna GP %.3g ms (%.3g×), Optuna TPE %.3g ms.\n", 1e3*own, 1e3*gp, gp/own, 1e3*tpe)
	return err
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
