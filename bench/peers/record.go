package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/krige/krige/bench"
)

// A record is all that has been measured, as the JSON file holds it.
type record struct {
	CPU      string
	Machines map[platform]machine
	Suites   map[string]map[string]measurement // by the names of suite and row
}

// loadRecord returns an empty record if there is no such file.
func loadRecord(path string) (*record, error) {
	r := &record{CPU: bench.CPU(), Machines: map[platform]machine{}, Suites: map[string]map[string]measurement{}}
	text, err := os.ReadFile(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal(text, r)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	if r.CPU != bench.CPU() {
		return nil, fmt.Errorf("%s was measured on another CPU, %s", path, r.CPU)
	}
	return r, nil
}

func (r *record) save(path string) error {
	if path == "" {
		return nil
	}
	text, err := json.MarshalIndent(r, "", "\t")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}

func (r *record) add(s suite, measured result) {
	if r.Suites[s.name] == nil {
		r.Suites[s.name] = map[string]measurement{}
	}
	r.Suites[s.name][measured.name()] = measured.measurement
}

// results returns those of the suite's rows that have been measured.
func (r *record) results(s suite) (results []result) {
	for _, row := range s.rows {
		if m, ok := r.Suites[s.name][row.name()]; ok {
			results = append(results, result{row, m})
		}
	}
	return results
}

// A section is a named piece of Markdown.
type section struct {
	name, text string
	printOnly  bool // the page has no place for it
}

// sections describes the machine, gives a table for each of the suites, and then
// the rows that a peer wins. A section with no results has no text.
func (r *record) sections(suites []suite) []section {
	about := "CPU: " + r.CPU + ".\n"
	for _, on := range []platform{native, avx2} {
		if m, ok := r.Machines[on]; ok {
			about += fmt.Sprintf("%s. FMA limit: about %s GFLOP/s a core.\n", m.About, bench.FormatFigure(m.Limit/1e9))
		}
	}
	sections := []section{{name: "machine", text: about}}
	var all []result
	for _, s := range suites {
		table := section{name: s.name, printOnly: s.reach != published}
		if results := r.results(s); len(results) > 0 {
			table.text = s.table(results)
			if s.platform == native {
				all = append(all, results...)
			}
		}
		sections = append(sections, table)
	}
	return append(sections, section{name: "losses", text: lossTable(all)})
}
