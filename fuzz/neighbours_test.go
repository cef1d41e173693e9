package fuzz_test

import (
	"bytes"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
	"github.com/krige/krige/linalg"
)

func approximated(t *testing.T, m *gp.Model, neighbours int) *gp.Model {
	t.Helper()
	near, err := m.Approximate(t.Context(), neighbours)
	must(t, err)
	if near.Solver() != "vecchia" {
		t.Fatalf("the solver is %s", near.Solver())
	}
	return near
}

func TestAllRowsAsNeighboursAreExact(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		rows := tr.rng.Perm(len(tr.data.Y))
		tr.data = pick(tr.data, rows[:min(len(rows), 8+tr.rng.IntN(60))])
		tr.agrees(t, tr, approximated(t, tr.fit(t), len(tr.data.Y)-1))
	})
}

func TestApproximationIgnoresUnitsAndSurvivesAFile(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr trial) {
		neighbours := 1 + tr.rng.IntN(12)
		m := approximated(t, tr.fit(t), neighbours)
		want, err := tr.answers(m)
		must(t, err)

		var file bytes.Buffer
		must(t, modelfile.Save(&file, m, modelfile.Columns{}))
		loaded, _, err := modelfile.Load(t.Context(), &file, 0)
		must(t, err)
		got, err := tr.answers(loaded)
		if must(t, err); !sameBits(got, want) {
			t.Errorf("after loading, the answers are %v, want %v", got, want)
		}

		other := tr.moved(times(0x1p-30), times(0x1p20))
		other.xUnit, other.yUnit = 0x1p-30, 0x1p20
		other.data.YErr = mapped(linalg.Column(tr.data.YErr), times(other.yUnit)).Data
		got, err = other.answers(approximated(t, other.fit(t), neighbours))
		if must(t, err); !(distance(got, want) <= tr.tolerance()) {
			t.Errorf("in other units, the answers are %v, want %v", got, want)
		}
	})
}
