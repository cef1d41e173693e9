package main

import (
	"math"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// addMean gives the level of the mean function at the centre of the box of the
// rows x, and then its slopes and the offsets of its levels.
func (s *summary) addMean(x linalg.Matrix) {
	mean := s.model.Mean()
	if _, given := mean.(gp.Level); given || mean == gp.Zero || x.Rows == 0 {
		s.addf("Mean", "%v", mean)
		return
	}
	coefficients := s.model.Coefficients()
	level, where := coefficients[0].Value, ""
	for _, c := range coefficients[1:] {
		if c.Level < 0 {
			lo, hi := columnRange(x, c.Input)
			level, where = math.FMA(c.Value, lo/2+hi/2, level), " at mid-range"
		}
	}
	s.addf("Mean", "%v, %s in %s%s", mean, rounded(level, 6), s.unit(), where)
	for _, c := range coefficients[1:] {
		switch input := s.model.x[c.Input]; {
		case c.Level >= 0:
			s.addValue("", "offset", rounded(c.Value, 4)+" where "+shortName(input)+" is "+shortLabel(input.Levels[c.Level]))
		case input.Date:
			s.addValue("", "slope", rounded(c.Value, 4)+" per day of "+shortName(input))
		default:
			s.addValue("", "slope", rounded(c.Value, 4)+" per unit of "+shortName(input))
		}
	}
}
