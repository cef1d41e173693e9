package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/geotiff"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// isGeoTIFF reports whether the name of a curve's file asks for a GeoTIFF. It
// refuses a name that promises a format which is not written.
func isGeoTIFF(path string) (bool, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".tif", ".tiff":
		return true, nil
	case ".xlsx", ".xls", ".png", ".pdf", ".nc", ".asc", ".shp", ".gpkg", ".parquet", ".json", ".gz":
		return false, usagef("--curve %s: a curve is written as CSV, or as a GeoTIFF if its name ends in .tif", path)
	}
	return false, nil
}

// pointsEast and pointsNorth tell from its name which way an input of a map points.
func pointsEast(name string) bool {
	return eval.IsLongitude(name) || slices.Contains([]string{"east", "easting", "x"}, strings.ToLower(name))
}

func pointsNorth(name string) bool {
	return eval.IsLatitude(name) || slices.Contains([]string{"north", "northing", "y"}, strings.ToLower(name))
}

// A raster is a grid along two inputs, whose points are in the order of a
// GeoTIFF's pixels. Every other input is held at one value.
type raster struct {
	geotiff.Raster
	grid
	east, north int // the inputs
}

// newRaster lays out g as a map. The kernel, which may be nil, can tell that it is in degrees.
func newRaster(g grid, c columns, k *eval.Evaluator) (*raster, error) {
	var free []int
	for j, a := range g {
		if a.n > 1 && c.x[j].Category {
			return nil, usagef("a GeoTIFF shows one level of %s; give --grid for each input, and a label for this one", c.inputName(j))
		} else if a.n > 1 {
			free = append(free, j)
		}
	}
	if len(free) != 2 {
		return nil, usagef("a GeoTIFF is a map along two inputs, not %d; hold any other at one value with --grid VALUE", len(free))
	}
	east, north := free[0], free[1]
	if pointsNorth(c.x[east].Name) && pointsEast(c.x[north].Name) {
		east, north = north, east
	}
	degrees := eval.IsLongitude(c.x[east].Name) && eval.IsLatitude(c.x[north].Name)
	if k != nil {
		for _, leaf := range k.Root().Leaves() {
			if leaf.Sphere && slices.Contains(free, leaf.Inputs[0]) && slices.Contains(free, leaf.Inputs[1]) {
				east, north, degrees = leaf.Inputs[0], leaf.Inputs[1], true
			}
		}
	}
	r := &raster{grid: g, east: east, north: north}
	r.East = geotiff.Axis{First: g[east].lo, Last: g[east].hi, N: g[east].n}
	r.North = geotiff.Axis{First: g[north].lo, Last: g[north].hi, N: g[north].n}
	r.WGS84, r.Bands = degrees && g[east].within(720) && g[north].within(90), []string{"mean", "sd"}
	if err := r.Check(); err != nil {
		return nil, usagef("--curve: %w", err)
	}
	return r, nil
}

func (r *raster) slice(from, to int) linalg.Matrix {
	x := linalg.NewMatrix(to-from, len(r.grid))
	for i := range x.Rows {
		row := x.Row(i)
		for j, a := range r.grid {
			row[j] = a.at(0)
		}
		east, north := r.Cell(from + i)
		row[r.east], row[r.north] = r.grid[r.east].at(east), r.grid[r.north].at(north)
	}
	return x
}

// write writes a band for the mean, the sd, and each of the extras.
func (r *raster) write(ctx context.Context, w io.Writer, m *model, e extras, progress *progress) error {
	const sdObs = 2 // the result that a map leaves out
	layout := r.Raster
	layout.Bands = slices.Delete(e.names(m.columns, len(m.Terms())), sdObs, sdObs+1)
	file, err := geotiff.NewWriter(w, layout)
	if err != nil {
		return err
	}
	err = e.predictAll(ctx, m, r, progress, func(_ linalg.Matrix, results []linalg.Matrix) error {
		var bands [][]float64
		for _, result := range results {
			for j := range result.Cols {
				bands = append(bands, result.Col(j))
			}
		}
		return file.Write(slices.Delete(bands, sdObs, sdObs+1)...)
	})
	if err != nil {
		return err
	}
	return file.Close()
}
