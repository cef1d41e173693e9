package eval

import (
	"math"
	"slices"
	"strings"
)

const (
	earthRadius = 6371          // km
	degree      = math.Pi / 180 // in radians
)

// IsLongitude reports whether an input's name says that it is a longitude.
func IsLongitude(name string) bool {
	return slices.Contains([]string{"lon", "long", "lng", "longitude"}, strings.ToLower(name))
}

// IsLatitude reports whether an input's name says that it is a latitude.
func IsLatitude(name string) bool {
	return slices.Contains([]string{"lat", "latitude"}, strings.ToLower(name))
}

// sphere is a stationary formula of the chord between two places on the Earth.
// The features of a place are its three coordinates in space, in km.
type sphere struct{ stationary }

func newSphere(n *Node, features *Layout) Formula {
	f := new(sphere)
	f.stationary = newStationary(n, features.reserve(3, f), 3)
	features.limits = append(features.limits, limit{input: n.Inputs[1]})
	features.spheres = append(features.spheres, n.Inputs)
	return f
}

func (f *sphere) makeFeatures(p *Points, from int) {
	for i := from; i < p.count; i++ {
		row := p.row(i)
		onSphere(row[f.first:], row[f.node.Inputs[0]], row[f.node.Inputs[1]])
	}
}

func (f *sphere) slope(w *Workspace, weights, k, tape []float64) {
	defer w.release(w.mark())
	by := f.featureSlopes(w, weights, tape[:len(k)])
	a, _ := w.pair(0)
	longitude, latitude := f.node.Inputs[0], f.node.Inputs[1]
	sinLon, cosLon, sinLat, cosLat := sinCosOfPlace(a[longitude], a[latitude])
	w.grad[longitude] += earthRadius * degree * cosLat * (by[1]*cosLon - by[0]*sinLon)
	w.grad[latitude] += earthRadius * degree * (by[2]*cosLat - sinLat*(by[0]*cosLon+by[1]*sinLon))
}

// onSphere sets the first three values of dst to the coordinates of a place.
func onSphere(dst []float64, longitude, latitude float64) {
	sinLon, cosLon, sinLat, cosLat := sinCosOfPlace(longitude, latitude)
	dst[0], dst[1], dst[2] = earthRadius*cosLat*cosLon, earthRadius*cosLat*sinLon, earthRadius*sinLat
}

// sinCosOfPlace returns the sines and cosines of a place. All longitudes meet exactly
// at a pole.
func sinCosOfPlace(longitude, latitude float64) (sinLon, cosLon, sinLat, cosLat float64) {
	sinLon, cosLon = math.Sincos(wrapLongitude(longitude) * degree)
	if sinLat, cosLat = math.Sincos(latitude * degree); math.Abs(latitude) == 90 {
		cosLat = 0
	}
	return sinLon, cosLon, sinLat, cosLat
}

// wrapLongitude returns the same meridian from −180 up to, but not at, 180.
//
// In binary, 200.1 − 360 is not quite −159.9. So a longitude that has to move is
// rounded to 11 decimals, a micrometre, which gives both the same bits.
func wrapLongitude(longitude float64) float64 {
	if -180 <= longitude && longitude < 180 {
		return longitude
	}
	if longitude = math.Round(math.Remainder(longitude, 360)*1e11) / 1e11; longitude == 180 {
		return -180
	}
	return longitude
}
