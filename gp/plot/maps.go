package plot

import (
	"math"
	"slices"
	"strings"

	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// Counts of points along a side of a map.
const (
	minMapPoints = 32
	mapPoints    = 120
	maxMapPoints = 300
)

// A plane is the two inputs of a map.
type plane struct {
	across, up int
	sameUnit   bool
	degrees    bool // they are longitude and latitude
	wraps      bool // longitudes a turn apart are one place to the kernel
}

// maps describes a model along two inputs.
func (s *subject) maps() ([]chart.Panel, error) {
	p := s.plane()
	x, y := s.axis(p.across, 0.03), s.axis(p.up, 0.03)
	if p.degrees && y.Lo < 90 && y.Hi > -90 && !s.X[p.up].hasRange() {
		y.Lo, y.Hi = max(y.Lo, -90), min(y.Hi, 90)
	}
	for row := 0; p.wraps && row < s.data.X.Rows; row++ {
		if lon := &s.data.X.Row(row)[p.across]; *lon < x.Lo || *lon > x.Hi {
			*lon -= 360 * math.Floor((*lon-x.Lo)/360)
		}
	}
	s.splitSeries(s.rowsWithin(s.rowsWithin(s.rowsAtHeldValues(), p.across, x.Lo, x.Hi), p.up, y.Lo, y.Hi), 1)
	aspect := p.aspect(x, y)
	mean, sd, err := s.fields(p, x, y, aspect)
	if err != nil {
		return nil, err
	}

	rows, outliers := s.splitOutliers(s.series[0].rows)
	east, north := s.data.X.Col(p.across), s.data.X.Col(p.up)
	sites := chart.Layer{Kind: chart.Sites, Name: "observed", X: pick(east, rows), Y: pick(north, rows)}
	readings := sites
	readings.Values = pick(s.data.Y, rows)
	marks := outlierLayer(s.series[0], pick(east, outliers), pick(north, outliers))
	return []chart.Panel{
		{X: x, Y: y, Aspect: aspect, Field: mean, Layers: []chart.Layer{readings, marks}},
		{X: x, Y: y, Aspect: aspect, Field: sd, Layers: []chart.Layer{sites}},
	}, nil
}

// fields predicts on a grid whose cells are about square at the given aspect.
func (s *subject) fields(p plane, x, y chart.Axis, aspect float64) (mean, sd *chart.Field, err error) {
	side := float64(max(min(s.detail/4, int(math.Sqrt(float64(s.predictionBudget()))), mapPoints), minMapPoints))
	stretch := 1.0
	if aspect > 0 {
		stretch = math.Sqrt(aspect)
	}
	east := steps(x, sizeWithin(s.X[p.across].Points, int(side/stretch), 2, maxMapPoints))
	north := steps(y, sizeWithin(s.X[p.up].Points, int(side*stretch), 2, maxMapPoints))
	points := linalg.NewMatrix(len(east)*len(north), len(s.inputs))
	for i := range points.Rows {
		row := points.Row(i)
		copy(row, s.series[0].at)
		row[p.across], row[p.up] = east[i/len(north)], north[i%len(north)]
	}
	field := func(name string, palette chart.Palette) *chart.Field {
		values := make([]float64, points.Rows)
		return &chart.Field{Name: name + " of " + s.YLabel, Cols: len(east), Rows: len(north), Values: values, Palette: palette}
	}
	mean, sd = field("mean", chart.Cool()), field("sd", chart.Warm())
	if err := s.model.Predict(mean.Values, sd.Values, points); err != nil {
		return nil, nil, err
	}
	for i, variance := range sd.Values {
		sd.Values[i] = math.Sqrt(variance)
	}
	return mean, sd, nil
}

// plane works out from the kernel and the labels how the two varying inputs lie.
func (s *subject) plane() plane {
	p := plane{across: s.varying[0], up: s.varying[1]}
	for _, leaf := range s.kernel.Root().Leaves() {
		if !slices.Contains(leaf.Inputs, p.across) || !slices.Contains(leaf.Inputs, p.up) {
			continue
		}
		if leaf.Sphere {
			return plane{across: leaf.Inputs[0], up: leaf.Inputs[1], sameUnit: true, degrees: true, wraps: true}
		}
		p.sameUnit = p.sameUnit || len(lengthsOf(leaf)) == 1 || leaf.Param(eval.KindAngle) != nil
	}
	for _, order := range [][2]int{{p.across, p.up}, {p.up, p.across}} {
		east, north := strings.ToLower(s.X[order[0]].Label), strings.ToLower(s.X[order[1]].Label)
		lo, hi := chart.Range(s.data.X.Col(order[1]))
		degrees := eval.IsLongitude(east) && eval.IsLatitude(north) && -90 <= lo && hi <= 90
		if degrees || arePair(east, north, "x", "y") || arePair(east, north, "east", "north") {
			return plane{across: order[0], up: order[1], sameUnit: true, degrees: degrees}
		}
	}
	return p
}

// arePair reports whether two names differ only in that one has word a where the
// other has word b, as xloc and yloc do.
func arePair(first, second, a, b string) bool {
	return first != second && strings.Replace(first, a, b, 1) == second
}

// aspect returns the height over the width of a map in its true shape. It is 0 if
// there is no such shape, or if that is a strip too thin to read.
func (p plane) aspect(x, y chart.Axis) float64 {
	const thinnest = 10
	aspect := (y.Hi - y.Lo) / (x.Hi - x.Lo)
	if p.degrees { // meridians draw together towards the poles
		aspect /= math.Cos(y.At(0.5) * math.Pi / 180)
	}
	if p.sameUnit && 1.0/thinnest <= aspect && aspect <= thinnest {
		return aspect
	}
	return 0
}
