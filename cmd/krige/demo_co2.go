package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"strings"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot"
	"github.com/krige/krige/linalg"
)

// co2Table holds monthly means; its comments say whose, and how they were made.
//
//go:embed demo_co2.csv
var co2Table string

func co2Demo(ctx context.Context, s *show) error {
	const horizon = 20 // years
	data, err := readCO2()
	if err != nil {
		return err
	}
	s.sayf("Monthly means of measurements by C. D. Keeling and T. P. Whorf, Scripps\nInstitution of Oceanography (public domain).")
	s.sayf("Nothing is given: the trend, the season and its period are found.")
	m, err := s.fit(ctx, data, gp.Config{})
	if err != nil {
		return err
	}
	first, end := data.X.Data[0], data.X.Data[data.X.Rows-1]+horizon
	mean, variance, err := m.At(end)
	if err != nil {
		return err
	}
	err = s.draw(m, plot.Options{
		Title:  fmt.Sprintf("Carbon dioxide at Mauna Loa, and a forecast of %d years", horizon),
		X:      []plot.Axis{{Label: "year", Lo: math.Floor(first) - 1, Hi: end}},
		YLabel: "CO₂ (ppm)",
	}, 26)
	if err != nil {
		return err
	}
	s.sayf("Forecast for December %d: %.1f ppm, sd %.1f. It knows nothing of emissions.", int(end), mean, math.Sqrt(variance))
	return s.sayLearned(m, "year", "ppm", true)
}

// readCO2 places each mean at the middle of its month, counted in years.
func readCO2() (gp.Data, error) {
	var years, ppm []float64
	_, rows, _ := strings.Cut(co2Table, "month,co2")
	for row := range strings.FieldsSeq(rows) {
		var year, month, value float64
		if _, err := fmt.Sscanf(row, "%f-%f,%f", &year, &month, &value); err != nil {
			return gp.Data{}, fmt.Errorf("the built-in table has a bad row %q: %w", row, err)
		}
		years, ppm = append(years, year+(month-0.5)/12), append(ppm, value)
	}
	return gp.Data{X: linalg.Column(years), Y: ppm}, nil
}
