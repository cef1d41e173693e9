package main

import (
	"encoding/xml"
	"math"
	"strconv"
	"strings"
	"testing"
)

// numberAfter returns the number that follows the last label in a text.
func numberAfter(t *testing.T, text, label string) float64 {
	t.Helper()
	at := strings.LastIndex(text, label)
	if at < 0 {
		t.Fatalf("%q is missing from:\n%s", label, text)
	}
	v, err := strconv.ParseFloat(strings.Fields(text[at+len(label):])[0], 64)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestDemoWritesOnlyWhatIsAskedFor(t *testing.T) {
	inFolder(t, nil)
	text := mustRun(t, "demo")
	wantText(t, text, "synthetic", "se(variance=0.27, length=140)", "back end", "95% band")
	wantNoControls(t, text)
	wantFiles(t)
	mustRun(t, "demo", "periodic", "--plot", "p.svg")
	var picture struct {
		Titles []string `xml:"g>svg>title"`
	}
	if err := xml.Unmarshal([]byte(readFile(t, "p.svg")), &picture); err != nil || len(picture.Titles) != 4 {
		t.Errorf("got the pictures %q (%v), want 4", picture.Titles, err)
	}
}

func TestPeriodicDemoFindsThePeriod(t *testing.T) {
	// Twenty points with noise of sd 0.3, on slopes of about 1, place it within 0.2.
	if got := numberAfter(t, mustRun(t, "demo", "periodic"), "period "); math.Abs(got-2*math.Pi) > 0.2 {
		t.Errorf("the period is %v, want about 2π", got)
	}
}

func TestCO2DemoForecastsARise(t *testing.T) {
	if testing.Short() {
		t.Skip("learns eight values from 521 rows")
	}
	// The series ends at 371 ppm, and never rose by 2.5 a year for long.
	if got := numberAfter(t, mustRun(t, "demo", "co2"), "December 2021: "); got < 380 || got > 421 {
		t.Errorf("the forecast is %v ppm", got)
	}
}
