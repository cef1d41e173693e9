package main

import (
	"context"
	"time"

	"github.com/krige/krige/gp/optimize"
)

// runKrige is a runner.
func runKrige(s study, value func([]float64) float64) ([]step, error) {
	o, err := optimize.New(s.Space, optimize.Options{Seed: s.Seed})
	if err != nil {
		return nil, err
	}
	if err := o.Tell(s.Known...); err != nil {
		return nil, err
	}
	steps := make([]step, s.Asks)
	for i := range steps {
		start := time.Now()
		x, err := o.Ask(context.Background())
		if err != nil {
			return nil, err
		}
		seconds := time.Since(start).Seconds()
		steps[i] = step{optimize.Trial{X: x, Y: value(x)}, seconds}
		if err := o.Tell(steps[i].Trial); err != nil {
			return nil, err
		}
	}
	return steps, nil
}
