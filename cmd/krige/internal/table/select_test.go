package table

import (
	"errors"
	"testing"
)

func wantColumnError(t *testing.T, err error, parts ...string) {
	t.Helper()
	wantError(t, err, parts...)
	if !errors.As(err, new(*ColumnError)) {
		t.Errorf("error = %v, want a ColumnError", err)
	}
}

func TestFlags(t *testing.T) {
	const text = "a;T;t;1-2;depth, m;dup;dup;y\n1;2;3;4;5;6;7;8\n"
	for x, want := range map[string][]float64{
		"A":            {1},
		"t,T":          {3, 2},
		"1-2":          {4},
		"1-3, 7":       {1, 2, 3, 7},
		"Depth, m,a,6": {5, 1, 6},
	} {
		wantValues(t, x, mustRead(t, text, Flags{X: x, Y: "y"}, Options{}).X.Data, want...)
	}
	for flags, want := range map[Flags]string{
		{}:                        "--x and the output with --y",
		{X: "1-7"}:                "--y",
		{X: "time", Y: "y"}:       `--x: there is no column "time"`,
		{X: "0", Y: "y"}:          "no column",
		{X: "3-1", Y: "y"}:        "no column",
		{X: "a,", Y: "y"}:         "no column",
		{X: "a", Y: "9"}:          "--y: there is no column",
		{X: "1-99999999", Y: "y"}: "no column",
		{X: "dup", Y: "y"}:        "choose by number",
		{X: "a", Y: "2-3"}:        "takes one column",
		{X: "a,y", Y: "8"}:        "y is chosen twice",
	} {
		_, err := readText(text, flags, Options{})
		wantColumnError(t, err, want, `1 "a", 2 "T"`)
	}
	for _, flags := range []Flags{{X: "2"}, {Y: "1"}} {
		wantValues(t, "the other column", mustRead(t, "1,2\n", flags, Options{}).X.Data, 2)
	}
	_, err := readText("1\n2\n", Flags{}, Options{})
	wantColumnError(t, err, "1 column and no header")
}

func TestFitted(t *testing.T) {
	lon, lat, z := Column{Name: "lon", Position: 3}, Column{Name: "lat", Position: 2}, Column{Name: "z", Position: 1}
	points, rows := Fitted{X: []Column{lon, lat}}, Fitted{X: []Column{lon, lat}, Y: &z}
	for _, test := range []struct {
		s    Fitted
		text string
		want []float64 // x, then y
	}{
		{points, "id,LAT,Lon\na,1,2\n", []float64{2, 1}},
		{points, "lat,lon\n1,2\n", []float64{2, 1}},
		{Fitted{X: points.X, Flags: Flags{X: "east,north"}}, "north,east\n1,2\n", []float64{2, 1}},
		{Fitted{X: []Column{lon}}, "east\n1\n", []float64{1}},
		{Fitted{X: []Column{lon}, Y: &z}, "1,2\n", []float64{1, 2}},
		{points, "1,2\n", []float64{1, 2}},
		{points, "1,2,3\n", []float64{3, 2}},
		{points, "lon,lat\n", nil},
		{rows, "lon,z,lat\n1,2,3\n", []float64{1, 3, 2}},
		{rows, "1,2,3\n", []float64{3, 2, 1}},
		{Fitted{X: []Column{lon}, Y: &z}, "# some new rows\n1 2 3\n", []float64{3, 1}},
		{Fitted{X: []Column{{Position: 2}}, Y: &Column{Position: 1}}, "a,b\n1,2\n", []float64{2, 1}},
		{Fitted{X: []Column{{}}, Y: &Column{}}, "1,2\n", []float64{1, 2}},
		{Fitted{X: []Column{z}}, "z\n0,5\n1,5\n", []float64{0.5, 1.5}},
		{Fitted{X: []Column{{Name: "a b", Position: 1}}}, "a b\n1\n", []float64{1}},
		{Fitted{X: []Column{{Name: "t", Position: 1, Date: true}}}, "1970-01-02 12:00\n1970-01-03 06:00\n", []float64{1.5, 2.25}},
	} {
		got := mustRead(t, test.text, test.s, Options{})
		wantValues(t, test.text, append(got.X.Data, got.Y...), test.want...)
	}
	for _, test := range []struct {
		s          Fitted
		text, want string
	}{
		{points, "lat,long\n1,2\n", `"lon" is absent`},
		{points, "east,north\n1,2\n", "--x"},
		{points, "lon,north\n1,2\n", "--x"},
		{points, "# north east\n1 2\n", "--x"},
		{Fitted{X: points.X, Flags: Flags{X: "1"}}, "1,2\n", "--x gives 1 column, but the model has 2 inputs"},
		{points, "1\n", "needs column 3"},
		{points, "lon,lon,a,lat\n1,2,3,4\n", "2 columns have"},
		{rows, "a,b,c\n1,2,3\n", "is absent"},
		{Fitted{X: []Column{{}}}, "1,2\n", "in order"},
	} {
		_, err := readText(test.text, test.s, Options{})
		wantColumnError(t, err, test.want)
	}
	_, err := readText("t\n2019\n", Fitted{X: []Column{{Name: "t", Position: 1, Date: true}}}, Options{})
	wantError(t, err, "t holds numbers", "fitted to dates")
}
