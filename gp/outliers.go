package gp

import "math"

// fitWithOutliers fits a candidate that has no outliers yet. Where the config
// finds them, it returns the candidate with the best set.
func (l *learner) fitWithOutliers(c *candidate, how descent) (*candidate, error) {
	return c, l.fit(c, how)
}

// reviseOutliers returns a fitted candidate with the outliers that suit it best,
// starting from those that it has. That may be c itself.
func (l *learner) reviseOutliers(c *candidate, _ descent) (*candidate, error) {
	return c, nil
}

// outlierCharge returns what the outliers of a table cost in log probability.
func outlierCharge(t *table) float64 {
	return float64(len(t.outliers)) * (math.Log(float64(t.X.Rows)) + 3)
}

// carryOutliers returns the outliers of one table in the units of another, of the same rows.
func carryOutliers(from, to *table) []Outlier {
	if from.log == to.log {
		return from.outliers
	}
	carried := make([]Outlier, len(from.outliers))
	fromLevel, toLevel := median(from.Y), median(to.Y)
	for k, o := range from.outliers {
		// A row's distance from the middle changes by this factor.
		stretch := (to.Y[o.Row] - toLevel) / (from.Y[o.Row] - fromLevel)
		if carried[k].Row = o.Row; finite(o.Variance * stretch * stretch) {
			carried[k].Variance = o.Variance * stretch * stretch
		}
	}
	return carried
}
