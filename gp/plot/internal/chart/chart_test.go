package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// sampler has every kind of layer and a field, with values of the given size.
func sampler(text string, size float64) Chart {
	a := Axis{Label: text, Lo: -size, Hi: size}.Padded(0.03)
	reversed := a
	reversed.Reversed = true
	x := []float64{-size, -size / 2, 0, size / 2, size}
	y := []float64{size, -size, math.NaN(), 0, size}
	lower, upper := []float64{0, -size, 0, -size / 4, 0}, []float64{2 * size, 0, 0, size / 4, math.Inf(1)}
	var layers []Layer
	for kind := OuterBand; kind <= Outliers; kind++ {
		layers = append(layers, Layer{Kind: kind, Name: text, Series: int(kind) % 2, X: x, Y: y, Lower: lower, Upper: upper})
	}
	field := &Field{Name: text, Cols: 2, Rows: 2, Values: y[:4], Palette: Cool()}
	sites := Layer{Kind: Sites, X: x, Y: y, Values: upper}
	return Chart{Title: text, Series: []string{text}, Notes: []string{text}, Panels: []Panel{
		{X: reversed, Y: reversed, Layers: layers},
		{X: a, Y: a, Aspect: 0.5, Field: field, Layers: []Layer{sites}},
	}}
}

// texts returns the character data of an SVG, which must be well formed and
// hold only the elements that draw.
func texts(t *testing.T, svg []byte) []string {
	t.Helper()
	var found []string
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			found = append(found, string(token))
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "title", "text", "path"}, token.Name.Local) {
				t.Errorf("unexpected element %s", token.Name.Local)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		`<script>"R&D"</script>]]>`: `<script>"R&D"</script>]]>`,
		"a\x1b[2Jb\x00\u009b\x7f":   "a�[2Jb���",
		"caf\xe9 \ufffe\xed\xa0":    "caf� ���",
		"a\r\nb\tc\u2028d\u202ee":   "a  b c de",
		"µg/m³ 温度 %d":               "µg/m³ 温度 %d",
	} {
		c := sampler(text, 1)
		if !slices.Contains(texts(t, c.SVG(1000, 460)), want) {
			t.Errorf("the SVG lacks %q", want)
		}
		got := string(c.Text(80, 24, false))
		control := func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }
		if !strings.HasPrefix(got, want+"\n") || strings.ContainsFunc(got, control) || !utf8.ValidString(got) {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestAnyValuesFitAnySize(t *testing.T) {
	long := strings.Repeat("long ", 1000)
	for _, size := range []float64{0, 5e-324, 1e-289, 1e-9, 1, 1e15, math.MaxFloat64} {
		c := sampler(long, size)
		for _, pixels := range [][2]int{{200, 200}, {200, 0}, {1000, 460}} {
			svg := c.SVG(pixels[0], pixels[1])
			texts(t, svg)
			if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
				t.Errorf("size %g:\n%s", size, svg)
			}
		}
		for _, cells := range [][2]int{{20, 10}, {41, 13}, {80, 24}} {
			text := string(c.Text(cells[0], cells[1], false))
			tooWide := func(line string) bool { return utf8.RuneCountInString(line) > cells[0] }
			if strings.Count(text, "\n") > cells[1] || slices.ContainsFunc(strings.Split(text, "\n"), tooWide) {
				t.Errorf("size %g exceeds %v:\n%s", size, cells, text)
			}
		}
	}
}

func TestTextPlacesEachLayer(t *testing.T) {
	c := Chart{Panels: []Panel{{
		X: Axis{Label: "t", Hi: 20},
		Y: Axis{Label: "mag", Hi: 6, Reversed: true},
		Layers: []Layer{
			{Kind: Points, Name: "a", X: []float64{0, 15}, Y: []float64{0, 2}, Lower: []float64{0, 1}, Upper: []float64{0, 3}},
			{Kind: Mean, Name: "b", X: []float64{0, 10}, Y: []float64{4, 4}},
			{Kind: Band, Name: "c", X: []float64{0, 10}, Y: []float64{4, 4}, Lower: []float64{2.8, 2.8}, Upper: []float64{5.2, 5.2}},
			{Kind: Reference, Name: "d", X: []float64{17, 20}, Y: []float64{6, 6}},
		},
	}}}
	const want = `mag
0 ┤•
  │               │
  │               •
  │░░░░░░░░░░░    │
  │⠶⠶⠶⠶⠶⠶⠶⠶⠶⠶⠶
5 ┤░░░░░░░░░░░
  │                 ++++
  └┬─────────┬─────────┬
   0        10        20
             t
• a   ⠶⠶ b   ░░ c   ++ d
`
	if got := string(c.Text(24, 12, false)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	colored := c.Text(24, 12, true)
	if got := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAll(colored, nil); string(got) != want || len(colored) == len(want) {
		t.Errorf("colour should add codes and nothing else:\n%s", colored)
	}
}

func TestCrowdsStaySmallAndKeepOutliers(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	l := Layer{Kind: Points}
	for range 50_000 {
		l.X, l.Y = append(l.X, 700*rng.Float64()), append(l.Y, 200+10*rng.NormFloat64())
	}
	l.X[777], l.Y[777] = 123, 390
	for _, y := range l.Y {
		l.Lower, l.Upper = append(l.Lower, y-5), append(l.Upper, y+5)
	}
	v := view{box{width: 700, height: 400}, Axis{Hi: 700}, Axis{Hi: 400}}
	for bars, want := range map[bool]string{false: "M123,10v0M", true: "M123,5v10M"} {
		if p := upright(v.marks(l, bars, true)); len(p) > 100_000 || !strings.Contains(string(p), want) {
			t.Errorf("want %s in a short path, got %d bytes", want, len(p))
		}
	}
}

func TestIsolatedDots(t *testing.T) {
	strokes := []stroke{{10, 10, 10}, {15, 12, 12}, {50, 10, 90}, {55, 60, 60}, {90, 50, 50}}
	if got := isolated(strokes, 8); !slices.Equal(got, strokes[4:]) {
		t.Errorf("got %v, want only the last", got)
	}
}

func TestTextKeepsPointsThatACurveWouldHide(t *testing.T) {
	// A zigzag through 200 points covers nearly every cell that they do.
	points := Layer{Kind: Points}
	for i := range 200 {
		points.X, points.Y = append(points.X, float64(i)/200), append(points.Y, float64(i%4)/3)
	}
	mean, unit := points, Axis{Hi: 1}
	mean.Kind = Mean
	count := func(layers ...Layer) int {
		return bytes.Count(Chart{Panels: []Panel{{X: unit, Y: unit, Layers: layers}}}.Text(40, 15, false), []byte("•"))
	}
	if got, want := count(points, mean), count(points); got != want {
		t.Errorf("%d of %d points show", got, want)
	}
}

func TestExtentLimitsErrorBars(t *testing.T) {
	lo, hi := Extent([]Layer{
		{Kind: Points, X: []float64{0, 1}, Y: []float64{0, 8}, Lower: []float64{-1e6, 8}, Upper: []float64{1e6, 8}},
		{Kind: Band, X: []float64{0, 1}, Y: []float64{10, math.Inf(1)}, Lower: []float64{8, 0}, Upper: []float64{12, 0}},
	})
	if lo != -3 || hi != 15 {
		t.Errorf("got %g to %g, want -3 to 15", lo, hi)
	}
}

func TestOutliersBeyondTheViewPointThere(t *testing.T) {
	unit := Axis{Hi: 1}
	l := Layer{Kind: Outliers, X: []float64{0.5, 0.2, -9}, Y: []float64{0.5, 9, 0.2}}
	for reversed, want := range map[bool]string{false: "↑x←", true: "←x↓"} {
		y := Axis{Hi: 1, Reversed: reversed}
		marks := regexp.MustCompile("[x←↑→↓]").FindAllString(string(Chart{Panels: []Panel{{X: unit, Y: y, Layers: []Layer{l}}}}.Text(40, 15, false)), -1)
		if got := strings.Join(marks, ""); got != want {
			t.Errorf("from the top down the marks are %s, want %s", got, want)
		}
	}
	crosses, arrowheads := view{box{width: 100, height: 100}, unit, unit}.outliers(l)
	if bytes.Count(crosses, []byte("M")) != 2 || bytes.Count(arrowheads, []byte("M")) != 2 {
		t.Errorf("want one cross and two arrowheads, got %s and %s", crosses, arrowheads)
	}
}

func TestOutlinesFollowCircles(t *testing.T) {
	// The values from -10 up form a ring between the radii 10 and 30.
	const n = 81
	f := Field{Cols: n, Rows: n}
	for i := range n * n {
		f.Values = append(f.Values, -math.Abs(math.Hypot(float64(i/n-40), float64(i%n-45))-20))
	}
	loops := f.outlines(-10, box{width: n - 1, height: n - 1})
	if len(loops) != 2 {
		t.Fatalf("got %d loops, want 2", len(loops))
	}
	for i, radius := range []float64{30, 10} {
		// Linear interpolation errs by an eighth of the curvature.
		bound := 1 / (8 * (radius - 1))
		for _, p := range loops[i] {
			if r := math.Hypot(p.x-40, p.y-35); math.Abs(r-radius) > bound {
				t.Fatalf("%v lies at radius %g, want %g", p, r, radius)
			}
		}
		if loop := loops[i]; loop[0] != loop[len(loop)-1] || len(loop) < int(6*radius) {
			t.Errorf("the loop of radius %g does not go round", radius)
		}
	}
}

func TestSimplifiedKeepsOnlyCorners(t *testing.T) {
	got := simplified([]point{{0, 0}, {1, 0.01}, {2, 0}, {2, 9}, {2, 4}, {3, 5}, {4, 6}}, 0.1)
	if want := []point{{0, 0}, {2, 0}, {2, 9}, {2, 4}, {4, 6}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
