package main

import (
	"math"
	"strings"
	"testing"
)

// The points are the published minima, to six digits.
func TestLeastValues(t *testing.T) {
	at := map[string][]float64{
		"Branin": {math.Pi, 2.275}, "Goldstein-Price": {0, -1}, "Levy-3": {1, 1, 1},
		"Hartmann-3": {0.114614, 0.555649, 0.852547}, "Hartmann-6": {0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573},
		"Rosenbrock-4": {1, 1, 1, 1}, "Ackley-4": {0, 0, 0, 0}, "Service": {20, 0.003, 0.7, 1},
	}
	for _, f := range functions {
		if regret := f.value(at[f.name]) - f.least; regret < -1e-12 || regret > 1e-8 {
			t.Errorf("%s: the regret at its minimum is %v", f.name, regret)
		}
	}
}

func TestTableFromStoredRegrets(t *testing.T) {
	var table strings.Builder
	if err := compareRegrets(&table, nil, "optuna.json", 1); err != nil {
		t.Fatal(err)
	}
	for _, f := range functions {
		if !strings.Contains(table.String(), "| "+f.name+" | ") {
			t.Errorf("no row for %s in:\n%s", f.name, &table)
		}
	}
}
