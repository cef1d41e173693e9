package main

import (
	"errors"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// addMean gives the level of the mean function at the centre of the data's
// box, and if it is linear its slopes.
func (s *summary) addMean(x linalg.Matrix) error {
	mean := s.model.Mean()
	if _, given := mean.(gp.Level); given || mean == gp.Zero || x.Rows == 0 {
		s.addf("Mean", "%v", mean)
		return nil
	}
	// Row 0 is the centre; row 1 + j lies at the box's edge along input j.
	at := linalg.NewMatrix(1, x.Cols)
	if mean == gp.Linear {
		at = linalg.NewMatrix(1+x.Cols, x.Cols)
	}
	for j := range x.Cols {
		lo, hi := columnRange(x, j)
		for i := range at.Rows {
			if at.Row(i)[j] = lo/2 + hi/2; i == 1+j {
				at.Row(i)[j] = hi
			}
		}
	}
	levels, err := s.model.meanFunction(at)
	if err != nil {
		return err
	}
	level := rounded(levels[0], 6) + " in " + shortName(s.model.y)
	if mean != gp.Linear {
		s.addf("Mean", "%v, %s", mean, level)
		return nil
	}
	s.addf("Mean", "linear, %s at mid-range", level)
	for j, input := range s.model.x {
		per := "unit"
		if input.Date {
			per = "day"
		}
		slope := (levels[1+j] - levels[0]) / (at.Row(1 + j)[j] - at.Row(0)[j])
		s.addf("", "%-8s  %s per %s of %s", "slope", rounded(slope, 4), per, shortName(input))
	}
	return nil
}

// meanFunction returns what the kernel's terms leave of the predictions at x.
func (m *model) meanFunction(x linalg.Matrix) ([]float64, error) {
	levels, shares := make([]float64, x.Rows), linalg.NewMatrix(x.Rows, len(m.Terms()))
	if err := errors.Join(m.Predict(levels, nil, x), m.PredictTerms(shares, x)); err != nil {
		return nil, err
	}
	for i := range levels {
		for _, share := range shares.Row(i) {
			levels[i] -= share
		}
	}
	return levels, nil
}
