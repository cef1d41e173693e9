package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// withInput runs a command line on a text, and checks its exit status.
func withInput(t *testing.T, status int, stdin string, args ...string) result {
	t.Helper()
	r := krigeWith(t.Context(), stdin, args...)
	if r.status != status {
		t.Fatalf("krige %q on %q: got %+v, want status %d", args, stdin, r, status)
	}
	return r
}

func TestHeaderThatContradictsTheModel(t *testing.T) {
	saveUnit(t, "east,north,v\n0,50,2\n", "--x", "east,north", "--y", "v")
	const points, rows = "northing,easting\n50,0\n", "height,northing,easting\n4,0,50\n"
	wantText(t, withInput(t, 2, points, "predict", "m", "-").stderr, "east", "northing", "--x")
	withInput(t, 2, points, "sample", "m", "-")
	withInput(t, 0, points, "sample", "m", "-", "--x", "2,1")
	wantNumbers(t, withInput(t, 0, points, "predict", "m", "-", "--x", "easting,northing").stdout, "mean", 1)
	wantText(t, withInput(t, 2, rows, "add", "m", "-", "--x", "easting,northing").stderr, "--y")
	withInput(t, 2, rows, "add", "m", "-", "--x", "easting,northing", "--y", "height", "--yerr", "1")
	withInput(t, 0, rows, "add", "m", "-", "--x", "easting,northing", "--y", "height")
	wantNumbers(t, withInput(t, 0, "50,0\n", "predict", "m", "-").stdout, "mean", 2)
}

func TestModelRemembersItsNotation(t *testing.T) {
	saveUnit(t, "id;day;v\n#1;01/01/2020;9\na;01/13/2020;2,5\n", "--x", "day", "--y", "v", "--missing", "-77", "--comment", "#")
	withInput(t, 0, "id;day;v\nb;03/04/2020;1.294\n#2;01/01/2021;9\nc;05/06/2020;-77\n", "add", "m", "-")
	text := mustRun(t, "predict", "m", "--loo")
	wantCells(t, text, "day", "2020-01-13", "2020-03-04")
	wantCells(t, text, "observed", "2.5", "1294")
	wantCells(t, mustRun(t, "predict", "m", "--grid", "01/02/2020:01/03/2020:2"), "day", "2020-01-02", "2020-01-03")

	saveUnit(t, "month,v\n201512,2\n", "--dates", "ymd")
	wantCells(t, withInput(t, 0, "201601\n", "predict", "m", "-").stdout, "month", "2016-01-01")
	wantCells(t, mustRun(t, "predict", "m", "--grid", "201512:201601:2"), "month", "2015-12-01", "2016-01-01")
}

func TestAddNamesSurprisingRows(t *testing.T) {
	saveUnit(t, "t,v\n0,1\n10,2\n20,0\n")
	// Far from the other rows the prediction is 0 ± √2.
	r := withInput(t, 0, "t,v\n100,7\n# a note\n200,NA\n300,-7.2\n400,50\n", "add", "m", "-")
	wantText(t, r.stderr, "line 5: v is -7.2, far outside", "line 6: v is 50")
	if strings.Contains(r.stderr, "line 2") {
		t.Errorf("a row within five sd is named: %s", r.stderr)
	}
	wantText(t, withInput(t, 1, "t,v\n500,-99.99\n", "add", "m", "-").stderr, "line 2", "--missing -99.99")
	wantText(t, withInput(t, 0, "t,v\n500,-99.99\n", "add", "m", "-", "--missing", "none").stderr, "line 2: v is -99.99")
}

func TestObservedSDIncludesErrorBars(t *testing.T) {
	saveUnit(t, "t,v,e\n0,1,1\n1,1,10\n2,1,3\n3,1,5\n", "--x", "t", "--y", "v", "--yerr", "e")
	median := math.Sqrt(2 + 4*4)
	wantNumbers(t, mustRun(t, "predict", "m", "--grid", "100:200:2"), "sd_obs", median, median)
	wantNumbers(t, withInput(t, 0, "t\n100\n", "predict", "m", "-").stdout, "sd_obs", median)
	wantNumbers(t, withInput(t, 0, "E,t\n7,100\n,100\n0,100\n", "predict", "m", "-").stdout, "sd_obs", math.Sqrt(51), median, math.Sqrt2)
	text := withInput(t, 0, "e,t\n9,NA\n7,100\n", "predict", "m", "-").stdout
	wantCells(t, text, "sd_obs", "", fmt.Sprint(math.Sqrt(51)))
}

func TestOutputNamesAreDistinct(t *testing.T) {
	saveUnit(t, "mean,draw1,observed,a,a,v\n0,0,0,0,0,2\n1,0,0,0,0,2\n", "--x", "1-5", "--y", "v")
	const point = "0,0,0,0,0\n"
	wantText(t, withInput(t, 0, point, "predict", "m", "-").stdout, "mean_input,draw1,observed,a,a_2,mean,sd,sd_obs\n")
	wantText(t, withInput(t, 0, point, "sample", "m", "-").stdout, "mean,draw1_input,observed,a,a_2,draw1\n")
	wantText(t, mustRun(t, "predict", "m", "--loo"), "mean_input,draw1,observed_input,a,a_2,observed,mean,")
	r := withInput(t, 0, "sd,t,v\na,0,2\n", unit("fit", "-", "--by", "sd", "--x", "t", "--y", "v", "--curve", "-")...)
	wantText(t, r.stdout, "sd_input,t,mean,sd,sd_obs\n")
}

func TestLatin1GroupsStayApart(t *testing.T) {
	r := withInput(t, 0, "id,t,v\nM\xfcller,0,2\nM\xf6ller,0,2\n", unit("fit", "-", "--by", "id", "--x", "t", "--y", "v")...)
	if fits := decodeLines(t, r.stdout); len(fits) != 2 || fits[0]["group"] != `M\xfcller` || fits[1]["group"] != `M\xf6ller` {
		t.Errorf("got %s", r.stdout)
	}
}
