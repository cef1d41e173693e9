package gp

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A place is a pair of inputs that are a longitude and a latitude. A model keeps
// all longitudes within half a turn of one meridian, so that every spelling of
// one gets the same answer, whatever the kernel, mean and noise.
type place struct {
	lon, lat int
	meridian float64
}

// namedPlace returns the place that the names of the inputs announce, with no
// meridian yet, or nil if there is none or the kernel is given.
func namedPlace(cfg *Config) *place {
	named := func(matches func(string) bool) int {
		return slices.IndexFunc(cfg.Inputs, func(in Input) bool { return in.Kind == Number && matches(in.Name) })
	}
	lon, lat := named(eval.IsLongitude), named(eval.IsLatitude)
	if cfg.Kernel != nil || cfg.Estimate != Bayes || lon < 0 || lat < 0 {
		return nil
	}
	return &place{lon: lon, lat: lat}
}

// findPlace is namedPlace with the meridian of x, or nil if x does not hold degrees.
func findPlace(cfg *Config, x linalg.Matrix) *place {
	p := namedPlace(cfg)
	if p == nil || x.Rows == 0 {
		return nil
	}
	longitudes := x.Col(p.lon)
	if slices.Min(longitudes) < -720 || slices.Max(longitudes) > 720 || p.check(x) != nil {
		return nil
	}
	p.meridian = centralMeridian(longitudes)
	return p
}

// centralMeridian returns the middle of the longitudes as they are written,
// unless they lie far closer together across the cut in that range, as 179 and
// −179 do. It overwrites them.
func centralMeridian(longitudes []float64) float64 {
	lo, hi := slices.Min(longitudes), slices.Max(longitudes)
	if hi-lo <= 180 {
		return (lo + hi) / 2
	}
	for i, lon := range longitudes {
		longitudes[i] = lo + math.Mod(lon-lo, 360)
	}
	longitudes = order.Sorted(longitudes)
	widest, meridian := max(90, 360-(longitudes[len(longitudes)-1]-lo)), (lo+longitudes[len(longitudes)-1])/2
	for i, lon := range longitudes[1:] {
		if gap := lon - longitudes[i]; gap > widest {
			widest, meridian = gap, lon-gap/2+180
		}
	}
	return meridian
}

// wrap brings the longitudes of x within half a turn of the meridian, in place.
func (p *place) wrap(x linalg.Matrix) {
	for i := 0; p != nil && i < x.Rows; i++ {
		lon := &x.Row(i)[p.lon]
		if math.Abs(*lon) > 1e6 {
			*lon = math.Mod(*lon, 360) // exact, where the product below would be rounded
		}
		*lon -= 360 * math.Floor((*lon-p.meridian+180)/360)
	}
}

// wrapped returns x, or a wrapped copy of it.
func (p *place) wrapped(x linalg.Matrix) linalg.Matrix {
	if p == nil {
		return x
	}
	c := linalg.NewMatrix(x.Rows, x.Cols)
	for i := range x.Rows {
		copy(c.Row(i), x.Row(i))
	}
	p.wrap(c)
	return c
}

// check refuses a latitude past a pole.
func (p *place) check(x linalg.Matrix) error {
	for i := 0; p != nil && i < x.Rows; i++ {
		if lat := x.Row(i)[p.lat]; math.Abs(lat) > 90 {
			return rowError(i, "the latitude is %v, but must lie within ±90", lat)
		}
	}
	return nil
}
