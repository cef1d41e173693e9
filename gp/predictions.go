package gp

import (
	"cmp"
	"context"
	"math"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// A Prediction is all that a model says about one point.
type Prediction struct {
	Function    Distribution // without noise
	Observation Distribution // a new reading there, with its noise and error bar
}

// Predictions returns the whole distributions at the rows of x, from which come
// bands, the sd of a new observation, and scores.
//
// yErr holds the error bars of the new observations, and may be nil. Where it is
// nil or NaN, a model that was fitted with error bars takes their median.
//
// The result counts towards MaxBytes.
func (m *Model) Predictions(ctx context.Context, x linalg.Matrix, yErr []float64) ([]Prediction, error) {
	if err := cmp.Or(m.checkPoints(x), checkContext(ctx), checkOptional("yErr", yErr, x.Rows, "point")); err != nil {
		return nil, err
	}
	for i, bar := range yErr {
		if err := checkBar(i, bar); err != nil {
			return nil, err
		}
	}
	ctx, count := heeded(ctx), m.countWeighted()
	work := "predicting the distributions of " + phrase.Plural(x.Rows, "point")
	if err := m.refuseResult(work, 2*distributionsBytes(x.Rows, count)); err != nil {
		return nil, err
	}
	predictions, parts := make([]Prediction, x.Rows), make([]part, 2*count*x.Rows)
	for i := range predictions {
		predictions[i].Function.parts, predictions[i].Observation.parts = cut(&parts, count)[:0], cut(&parts, count)[:0]
	}
	s := borrow()
	defer s.release()
	for from, block := range m.blocks(x) {
		room := s.numbers(m.momentsRoom(block.Rows))
		mean, variance := cut(&room, block.Rows), cut(&room, block.Rows)
		for p, weight := range m.weighted() {
			if err := p.predict(ctx, mean, variance, block, shaped(room, block.Rows, p.targets())); err != nil {
				return nil, shiftRow(err, from)
			}
			if err := checkMoments(mean, variance); err != nil {
				return nil, err
			}
			for i := range mean {
				bar := math.NaN()
				if yErr != nil {
					bar = yErr[from+i]
				}
				p.addParts(&predictions[from+i], weight, mean[i], variance[i], block.Row(i), bar)
			}
		}
	}
	for i := range predictions {
		if !finite(predictions[i].Observation.Variance()) {
			return nil, errOverflow
		}
	}
	return predictions, nil
}

// addParts adds to a prediction at x the share of p, whose process has the given
// mean and variance there. An error bar of NaN is a typical one.
func (p *posterior) addParts(dst *Prediction, weight, mean, variance float64, x []float64, bar float64) {
	scatter := p.scatterAt(x)
	function := part{weight, mean, math.Sqrt(variance), p.log}
	if p.log {
		function.centre += scatter / 2
		bar /= math.Exp(function.centre + variance/2)
	}
	if math.IsNaN(bar) {
		if bar = 0; p.typicalBar != nil {
			bar = p.typicalBar()
		}
	}
	bar *= p.noise.BarScale(p.values)
	dst.Function.parts = append(dst.Function.parts, function)
	dst.Observation.parts = append(dst.Observation.parts, part{weight, mean, math.Sqrt(variance + scatter + bar*bar), p.log})
}

// countWeighted returns the number of members that count in an average.
func (m *Model) countWeighted() (count int) {
	for range m.weighted() {
		count++
	}
	return count
}
