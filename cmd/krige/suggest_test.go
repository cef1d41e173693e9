package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// suggested returns the values of t that suggest gives for the model m.
func suggested(t *testing.T, flags string) (values []float64) {
	t.Helper()
	for _, cell := range cells(t, mustRun(t, append([]string{"suggest", "m"}, strings.Fields(flags)...)...), "t") {
		v, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, v)
	}
	return values
}

func TestSuggestMovesAwayFromABadRow(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n")
	text := mustRun(t, "suggest", "m", "--bounds", "-0.5:1")
	k := math.Exp(-0.5)
	wantText(t, text, "t,mean,sd\n")
	wantCells(t, text, "t", "1")
	wantNumbers(t, text, "mean", k)
	wantNumbers(t, text, "sd", math.Sqrt(1-k*k/2))
}

func TestSuggestFindsEitherEndOfAWave(t *testing.T) {
	data := "t,v\n"
	for i := range 13 {
		data += fmt.Sprintf("%v,%v\n", float64(i)/2, 3+math.Sin(float64(i)/2))
	}
	inFolder(t, map[string]string{"d.csv": data})
	for _, how := range []string{"--effort 1", "--transform log", "--estimate ml", "--kernel se --neighbours 5"} {
		mustRun(t, strings.Fields("fit d.csv --json --save m "+how)...)
		// The nearest rows are 0.07 and 0.21 from the top and the bottom.
		if got := suggested(t, "--bounds 0:6")[0]; math.Abs(got-1.5*math.Pi) > 0.1 {
			t.Errorf("%s: the least is sought at %v", how, got)
		}
		if got := suggested(t, "--bounds 0:6 --maximize")[0]; math.Abs(got-0.5*math.Pi) > 0.07 {
			t.Errorf("%s: the greatest is sought at %v", how, got)
		}
		const batch = "--bounds 0:6 --count 4 --seed 3"
		got := suggested(t, batch)
		if !slices.Equal(got, suggested(t, batch)) {
			t.Errorf("%s: a seed does not repeat", how)
		}
		if slices.Sort(got); len(slices.Compact(got)) != 4 || got[0] < 0 || got[3] > 6 {
			t.Errorf("%s: the batch is %v", how, got)
		}
	}
}

func TestSuggestWithLabelsDriftAndDates(t *testing.T) {
	data := "day,heat,oven,v\n"
	for i := range 18 {
		data += fmt.Sprintf("2024-03-%02d,%d,%c,%v\n", i+1, i%2, "abc"[i%3], math.Sin(float64(i)/4)+float64(i%2)+[]float64{5, 0, 9}[i%3])
	}
	inFolder(t, map[string]string{"d.csv": data})
	mustRun(t, strings.Fields("fit d.csv --x day --drift heat --category oven --y v --effort 0 --json --save m")...)
	const march = "suggest m --bounds 2024-03-01:2024-03-20 "
	r := krige(t, strings.Fields(march)...)
	wantText(t, r.stderr, "held at its average")
	wantCells(t, r.stdout, "oven", "b")
	if day := cells(t, r.stdout, "day")[0]; len(day) != len("2024-03-01") {
		t.Errorf("the day is %s", day)
	}
	text := mustRun(t, strings.Fields(march+"--bounds 0:1 --bounds a,b,c --maximize")...)
	wantCells(t, text, "heat", "1")
	wantCells(t, text, "oven", "c")
	wantCells(t, mustRun(t, strings.Fields(march+"--bounds 0 --bounds a")...), "oven", "a")

	for line, message := range map[string]string{
		"suggest m":                                "each input (day, heat, oven)",
		"suggest m --bounds 1:2:3":                 "want LO:HI,",
		"suggest m --bounds 2:1":                   "above",
		"suggest m --bounds 0:inf":                 "inf",
		"suggest m --bounds -1e308:1e308":          "too wide",
		"suggest m --bounds 0:2024-03-01":          "date",
		"suggest m --bounds 20240301:20240320":     "--dates ymd",
		"suggest m --bounds 01/03/2024":            "--dates",
		march + "--count 0":                        "--count",
		march + "--bounds 0 --bounds d":            "no level",
		march + "--bounds 0 --bounds a,b":          "one label",
		march + "--bounds 0 --bounds a --bounds a": "4 times",
	} {
		if r := krige(t, strings.Fields(line)...); r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, message) {
			t.Errorf("krige %s: got %+v, want status 2 and %q", line, r, message)
		}
	}
}

func TestSuggestAcrossTheDateLine(t *testing.T) {
	data := "lon,lat,v\n"
	for i := range 36 { // a bowl about 179° W, 10° N
		east, north := float64(i%6)-2.5, float64(i/6)-2.5
		data += fmt.Sprintf("%v,%v,%v\n", math.Remainder(181+east, 360), 10+north, east*east+north*north)
	}
	inFolder(t, map[string]string{"d.csv": data})
	mustRun(t, strings.Fields("fit d.csv --x lon,lat --y v --effort 0.01 --json --save m")...)
	text := mustRun(t, strings.Fields("suggest m --bounds -179.9:-177 --bounds 8:12")...)
	var lon, lat float64
	if _, err := fmt.Sscanf(strings.Split(text, "\n")[1], "%f,%f", &lon, &lat); err != nil || math.Hypot(lon+179, lat-10) > 0.5 {
		t.Errorf("got %q, which does not lie between the four lowest rows", text)
	}
}

func TestSuggestRefusesBoundsOffTheEarth(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "lon,lat,v\n0,0,1\n10,5,2\n20,-5,4\n"})
	mustRun(t, strings.Fields("fit d.csv --x lon,lat --y v --kernel se(sphere) --effort 0 --json --save m")...)
	if r := krige(t, strings.Fields("suggest m --bounds 0:20 --bounds 0:100")...); r.status != 2 || !strings.Contains(r.stderr, "--bounds: the latitude") {
		t.Errorf("got %+v", r)
	}
}
