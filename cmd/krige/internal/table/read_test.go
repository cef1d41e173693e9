package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func readText(text string, s Selection, o Options) (*Table, error) {
	return Read(context.Background(), strings.NewReader(text), s, o)
}

func mustRead(t *testing.T, text string, s Selection, o Options) *Table {
	t.Helper()
	table, err := readText(text, s, o)
	if err != nil {
		t.Fatalf("reading %.200q: %v", text, err)
	}
	return table
}

func wantValues(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want one with %q", err, part)
		}
	}
}

// sameTable holds files that all have t = 0.5, 2, 3.25 and v = -1.5, 4, 1250.
var sameTable = []struct {
	name, text string
	firstLine  int
}{
	{"plain", "t,v\n0.5,-1.5\n2,4\n3.25,1250\n", 2},
	{"BOM and CRLF", "\ufefft,v\r\n0.5,-1.5\r\n2,4\r\n3.25,1250", 2},
	{"CR", "t,v\r\r0.5,-1.5\r2,4\n3.25,1250\r", 3},
	{"tabs", "t\tv\n0.5\t-1.5\n2\t4\n3.25\t1250\n", 2},
	{"aligned", "   t     v\n 0.5  -1.5\n   2     4 \n3.25  1250\n", 2},
	{"tabs among spaces", "t\tv\n0.5 -1.5\n2\t4\n3.25\t1250\n", 2},
	{"bars", "| t | v |\n|---|--:|\n| 0.5 | -1.5 |\n| 2 | 4 |\n| 3.25 | 1250 |\n", 3},
	{"bars and notes", "t|v\n0.5|-1.5\n2|4\n3.25|1 250\n", 2},
	{"types", "\\epoch = 2000\n|t  |v   |\n|real|real|\n|s|Jy|\n 0.5 -1.5\n 2 4\n 3.25 1250\n", 5},
	{"formats", "# gauge\nt\tv\n5n\t10n\n0.5\t-1.5\n2\t4\n3.25\t1250\n", 4},
	{"padded and quoted", " \"t\" , v\u00a0\n\"0.5\", \" -1.5\"\n 2 ,4\n3.25,\"1,250\"\n", 2},
	{"decimal commas", "t;v\n0,5;−1,5\n2;4\n3,25;1.250\n", 2},
	{"other column decides", "t;v\n0,5;-1,5\n2;4\n3,25;1\u202f250,0\n", 2},
	{"exponents", "t v\n5e-1 -.15E1\n2. +4\n3.25 1.25e+03\n", 2},
	{"header in a comment", "# Source: a lab\n# my data\n# t v\n0.5 -1.5\n2 4\n3.25 1250\n", 4},
	{"units in a comment", "# t v\n# [s] (m/s)\n0.5 -1.5\n2 4\n3.25 1250\n", 3},
	{"comments", "# a, b\nt,v\n#\n0.5,-1.5 # first, \"of three\n  # 1,1\n2,4\n3.25,1250\n#", 4},
	{"trailing comments", "t v\n0.5 -1.5 # a b\n2 4 #c\n3.25 1250\n", 2},
	{"! comments", "! part one\n!t v\n0.5 -1.5 ! first\n!t v\n2 4\n3.25 1250\n", 3},
	{"marked header", "* t v\n0.5 -1.5\n2 4\n3.25 1250\n", 2},
	{"mark as a cell", "#,t,v\n0.5,-1.5\n2,4\n3.25,1250\n", 2},
	{"Geo-EAS", "Plot 7\n2\nt    s\nv\n0.5 -1.5\n2 4\n3.25 1250\n", 5},
	{"Geo-EAS of a grid", "Plot\n2 1\nt\nv\n0.5 -1.5\n2 4\n3.25 1250\n", 5},
	{"title", "Report of 2019\nt,v\n0.5,-1.5\n2,4\n3.25,1250\n", 3},
	{"date as a title", "2019-11-25\nt,v\n0.5,-1.5\n2,4\n3.25,1250\n", 3},
	{"padded title", "Report,\n,\nGroup,\nt,v\n-,-\n0.5,-1.5\n2,4\n3.25,1250\n", 6},
	{"open quote in a title", "\"Report\nt,v\n0.5,-1.5\n2,4\n3.25,1250\n", 3},
	{"details above", "Site;Gew\xe4sser\nNr.;2006\nZone:;MEZ\nt;v\n0.5;-1.5\n2;4\n3.25;1250\n", 5},
	{"comma in a title", "Anomalies, by year\nUnits: K\nt,v\n0.5,-1.5\n2,4\n3.25,1250\n", 4},
	{"units", "t,v\ns,m/s\n0.5,-1.5\n2,4\n3.25,1250\n", 3},
	{"empty rows and columns", "\nt,v,,\n,,,\n0.5,-1.5,,\n  \n2,4\n3.25,1250,\n,,,\n", 4},
}

func TestFormsOfOneTable(t *testing.T) {
	for _, test := range sameTable {
		t.Run(test.name, func(t *testing.T) {
			for _, s := range []Flags{{}, {X: "T", Y: "v"}, {X: "1", Y: "2"}} {
				got := mustRead(t, test.text, s, Options{})
				wantValues(t, "t", got.X.Data, 0.5, 2, 3.25)
				wantValues(t, "v", got.Y, -1.5, 4, 1250)
				if !reflect.DeepEqual(append(got.Inputs, got.Target), []Column{{Name: "t", Position: 1}, {Name: "v", Position: 2}}) ||
					got.FirstLine != test.firstLine || got.Skipped != 0 || got.Warnings != nil {
					t.Errorf("with %+v: got %+v", s, got)
				}
			}
		})
	}
}

func TestValues(t *testing.T) {
	xy := Flags{X: "x", Y: "y"}
	for _, test := range []struct {
		name, text string
		flags      Flags
		options    Options
		x, y       []float64
		skipped    int
		warning    string
	}{
		{name: "no header", text: "1,2\n3,4\n", x: []float64{1, 3}, y: []float64{2, 4}},
		{name: "one row", text: "0,5;1,5", x: []float64{0.5}, y: []float64{1.5}},
		{name: "header alone", text: "Title\nx,y\n", flags: xy},
		{name: "comment alone", text: "# x y\n"},
		{name: "row names", text: ",x,y\na,1,2\n", flags: xy, x: []float64{1}, y: []float64{2}},
		{name: "labels, no header", text: "b,1,2\n7,3,4\nb,5,6\n7,7,8\n", flags: Flags{X: "2", Y: "3"},
			x: []float64{1, 3, 5, 7}, y: []float64{2, 4, 6, 8}},
		{name: "years as names", text: "land,2019,2020\nfr,1,2\n", flags: Flags{X: "2019", Y: "2020"}, x: []float64{1}, y: []float64{2}},
		{name: "spaces and decimal commas", text: "x y\n0,5 1,5\n2,5 3,5\n", flags: xy, x: []float64{0.5, 2.5}, y: []float64{1.5, 3.5}},
		{name: "quoted text", text: "x,note,y\n1,\"a,\"\"b\"\"\n3,4\",2\n5,6\" #2,7\n", flags: xy, x: []float64{1, 5}, y: []float64{2, 7}},
		{name: "bars round empty cells", text: "| a b | x | y |\n|---|---|---|\n| | 1 | 2 |\n| c d | 3 | 4 |\n", flags: xy,
			x: []float64{1, 3}, y: []float64{2, 4}},
		{name: "bars among spaces", text: "a | b c\n1 | 2 3\n", flags: Flags{X: "1", Y: "3"}, x: []float64{1}, y: []float64{3}},
		{name: "MATLAB's comment", text: "% x y\n1 2\n", flags: xy, x: []float64{1}, y: []float64{2}},
		{name: "prose", text: "Sea level\nVersion 2 of the series\nSince 1993\nin mm, 60 days smoothed\n1 2\n3 4\n",
			x: []float64{1, 3}, y: []float64{2, 4}, warning: "line 4 is passed over"},
		{name: "MATLAB's notes", text: "% by\n% 2.5\n1 2\n", x: []float64{1}, y: []float64{2}, warning: "line 2 is passed over"},
		{name: "date among notes", text: "x,y\nReleased,2020-01-15\n1,2\n", flags: xy, x: []float64{1}, y: []float64{2},
			warning: "line 2 is passed over"},
		{name: "R's row names", text: "\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n", flags: xy, x: []float64{5, 7}, y: []float64{6, 8}},
		{name: "commas only in the comment", text: "# x, y\n1 2\n", flags: xy, x: []float64{1}, y: []float64{2}},
		{name: "commas only in the data", text: "# x y\n1,2\n", flags: xy, x: []float64{1}, y: []float64{2}},
		{name: "months by name", text: "x;y\n2 Jan 1970;1\nFebruary 1, 1970 6:00\u202fPM;2\n03.01.1970, 12:00;3\n",
			x: []float64{1, 31.75, 2.5}, y: []float64{1, 2, 3}},
		{name: "packed dates", text: "20191130,1\n20191201,2\n20191202,3\n", x: []float64{20191130, 20191201, 20191202}, y: []float64{1, 2, 3},
			warning: "pass --dates ymd or --dates number"},
		{name: "total", text: "id,x,y\na,1,5\nb,2,6\nc,3,7\nd,4,8\nTotal,10,26\n", flags: xy, x: []float64{1, 2, 3, 4, 10}, y: []float64{5, 6, 7, 8, 26},
			warning: "line 6 is read as data, but looks like the total"},
		{name: "no packed dates", text: "20191130,1\n20191131,2\n20191132,3\n", x: []float64{20191130, 20191131, 20191132}, y: []float64{1, 2, 3}},
		{name: "missing", text: "x,y,z\n1,2,NA\n2,,1\nn/a,1,1\n#N/A,1,1\n3,nan,1\n4,NULL,1\n5,None,1\n6,***,1\n7,?,1\n8,9,\n", flags: xy,
			x: []float64{1, 8}, y: []float64{2, 9}, skipped: 8},
		{name: "missing by text and value", text: "x;y\n1;n.d.\n2;-99,90\n3;4,5\n", options: Options{Notation: Notation{Missing: []string{"n.d.", "-99.9"}}},
			x: []float64{3}, y: []float64{4.5}, skipped: 2},
		{name: "missing in one reading only", text: "x;y\n1;1.000\n2;4,5\n", options: Options{Notation: Notation{Missing: []string{"1"}}},
			x: []float64{2}, y: []float64{4.5}, skipped: 1},
		{name: "missing in the reading that a later cell settles", text: "x;y\n1;-999,000\n2;4,5\n", options: Options{Notation: Notation{Missing: []string{"-999"}}},
			x: []float64{2}, y: []float64{4.5}, skipped: 1},
		{name: "point by default", text: "x\ty\n1.234\t2\n", x: []float64{1.234}, y: []float64{2}},
		{name: "point among commas", text: "x,y\n\"1,234\",2.345\n", x: []float64{1234}, y: []float64{2.345}},
		{name: "later cell decides", text: "x;y\n1.234;1\n1.000.000;2\n", x: []float64{1234, 1e6}, y: []float64{1, 2}},
		{name: "used column decides", text: "x;y\n1,234;0.5\n", x: []float64{1234}, y: []float64{0.5}},
		{name: "unused column decides", text: "x;y;z\n1;2;0,5\n1.234;2,345;1\n", flags: xy, x: []float64{1, 1234}, y: []float64{2, 2.345}},
		{name: "text does not decide", text: "x\ty\tz\n1.234\t2\t5,8\n2\t3\t2,5,8\n", flags: xy, x: []float64{1.234, 2}, y: []float64{2, 3}},
		{name: "most columns decide", text: "x;y;a;b;c\n1.234;0,5;0,5;0,5;0.5\n", flags: xy, x: []float64{1234}, y: []float64{0.5},
			warning: `"1.234" on line 2 is read as 1234`},
		{name: "day first", text: "02/01/1970,1\n13/01/1970,2\n", x: []float64{1, 12}, y: []float64{1, 2}},
		{name: "month first", text: "02/01/1970,1\n01/13/1970,2\n", x: []float64{31, 12}, y: []float64{1, 2}},
		{name: "order given", text: "02/01/1970,1\n", options: Options{Notation: Notation{Dates: MDY}}, x: []float64{31}, y: []float64{1}},
		{name: "order does not matter", text: "01/01/1970,1\n02/02/1970,2\n", x: []float64{0, 32}, y: []float64{1, 2}},
		{name: "skipped row decides", text: "02/01/1970,1\n01/13/1970,\n", x: []float64{31}, y: []float64{1}, skipped: 1},
		{name: "doubtful header", text: "1O,2\n3,4\n", x: []float64{3}, y: []float64{4}, warning: "line 1 is taken as the header"},
		{name: "doubtful unit", text: "x,y\n1O,\n3,4\n", x: []float64{3}, y: []float64{4}, warning: `line 2 is passed over: "1O"`},
		{name: "header too wide", text: "x,y,z\n3,4\n", x: []float64{3}, y: []float64{4}, warning: "line 1 is passed over"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := mustRead(t, test.text, test.flags, test.options)
			wantValues(t, "x", got.X.Data, test.x...)
			wantValues(t, "y", got.Y, test.y...)
			if got.Skipped != test.skipped || got.X.Cols != 1 {
				t.Errorf("skipped %d rows with %d inputs, want %d with 1", got.Skipped, got.X.Cols, test.skipped)
			}
			if w := strings.Join(got.Warnings, "\n"); !strings.Contains(w, test.warning) || test.warning == "" && w != "" {
				t.Errorf("warnings = %q, want %q", w, test.warning)
			}
		})
	}
}

// refusals pairs files with what their errors must say.
var refusals = []struct{ text, want string }{
	{"", "the file is empty"},
	{"\xff\xfex\x00", "UTF-16"},
	{"\x1f\x8b\x08", "compressed"},
	{"PK\x03\x04", "workbook"},
	{"t,v\n11/25/19 14:30,1\n", "a year of two digits"},
	{"\x00x\x00,", "UTF-16"},
	{"t,v\n1,1\n2,1O\n", `line 3, column 2 (v): "1O" is not a number; if it marks a missing value, pass --missing '1O'`},
	{"t,v\r\n\r\n\"1\r\n\",1\r2,\x1b[0m\n", `line 5, column 2 (v): "\x1b[0m"`},
	{"t,v\nabout 1,1\n2,2\n", `line 2, column 1 (t): "about 1"`},
	{"#DIV/0!,1\n2,2\n", `line 1, column 1: "#DIV/0!"`},
	{"t,v\n#REF!,#REF!\n2,2\n", "line 2"},
	{"t,v\n$1,$2\n", `line 2, column 1 (t): "$1"`},
	{"t,v\n$1,$1\n$2,$2\n$3,$3\n$4,$4\n5,5\n", "line 2"},
	{"t,v\n1,1\nt,v\n2,2\n", "line 3"},
	{"t,v\n1,1\n2,-inf\n", `"-inf" is infinite`},
	{"t,v\n1,1e999\n", "is infinite"},
	{"t,v\n1,1\n2,\"2\n", `line 3, column 2 (v): "\"2"`},
	{"t,v\n1,1\n2\n3,3\n", `line 3: the table has 2 columns separated by commas, but the row is "2": it ends before v`},
	{"t v\nabout 1 1\n2 2\n3 3\n", "line 2"},
	{"t,v\n1\n2,2\n3,3\n", "line 2"},
	{"1,1,5\n2,2\n3,3\n", "line 1"},
	{"t,v\n1;1\n2,2\n3,3\n4,4\n", "line 2"},
	{"t,v\n1,1,\n2,2,5\n3,3,\n", `column 3 holds "5"`},
	{"t;v\n1,5;1,5\n2,5;2;3,5\n3,5;3,5\n", "line 3: the table has 2 columns separated by semicolons"},
	{"t;v\n1;1.5\n2;2,5\n", `"2,5" has another decimal mark than "1.5" on line 2`},
	{"t;v\n1;1,234\n", `line 2, column 2 (v): "1,234" could have a decimal mark or a thousands mark`},
	{"t;v;a;b\n1;1.234;0,5;0.5\n", "could have a decimal mark"},
	{"t,v\n01/02/2020,1\n", "--dates dmy or --dates mdy"},
	{"t,v\n13/01/2020,1\n01/13/2020,1\n", `in another order than "13/01/2020" on line 2`},
	{"t,v\n01.13.2020,1\n", "pass --dates mdy"},
	{"t,v\n2020-01-01,1\n2019-02-29,1\n", `"2019-02-29" is not a date`},
	{"t,v\n2020-01-01,1\n2021,1\n", `"2021" is not a date`},
	{"t,v\n2019,1\n2020-01-01,1\n", "is a date in a column of numbers"},
}

func TestRefusals(t *testing.T) {
	for _, test := range refusals {
		_, err := readText(test.text, Flags{X: "1", Y: "2"}, Options{})
		wantError(t, err, test.want)
		if errors.As(err, new(*ColumnError)) {
			t.Errorf("%q: %v is a ColumnError", test.text, err)
		}
	}
	_, err := readText("01/13/2020,1\n", Flags{}, Options{Notation: Notation{Dates: DMY}})
	wantError(t, err, "does not fit --dates dmy")
	_, err = readText("x y\n0 1 2\n1 3 4\n", Flags{X: "x", Y: "y"}, Options{})
	wantError(t, err, "line 1 has the names, but is no header: it has 2 cells where the rows have 3")
}

func TestErrorBars(t *testing.T) {
	s := Flags{X: "1", Y: "2", YErr: "3"}
	got := mustRead(t, "1,2,0.5\n2,NA,-1\n3,4,0\n", s, Options{})
	wantValues(t, "error bars", got.YErr, 0.5, 0)
	_, err := readText("1,2,0.5\n2,3,-0.1\n", s, Options{})
	wantError(t, err, "line 2, column 3", "negative")
}

func TestKeepMissing(t *testing.T) {
	got := mustRead(t, "1,2\n3,NA\n", Flags{}, Options{KeepMissing: true})
	wantValues(t, "x", got.X.Data, 1, 3)
	if got.Skipped != 0 || !math.IsNaN(got.Y[1]) {
		t.Errorf("got %+v", got)
	}
	points := Fitted{X: []Column{{Name: "t"}}}
	for text, want := range map[string]string{
		"id,t\na,NA\n":               "[NaN]",
		"id,t\n,-\na1,NA\nb,\nc,0\n": "[NaN NaN 0]",
	} {
		got := mustRead(t, text, points, Options{KeepMissing: true})
		if fmt.Sprint(got.X.Data) != want || got.Warnings != nil {
			t.Errorf("%q: got %+v, want %s", text, got, want)
		}
	}
}

func TestGroups(t *testing.T) {
	const text = "id,a,b,y\nb,1,2,3\n007,4,5,6\nnone left,1,,1\n,1,1,1\n\"b\",7,8,9\nNA,1,1,1\nb,1,1,NA\n"
	got := mustRead(t, text, Flags{X: "a,b", Y: "y", By: "id"}, Options{})
	var groups []string
	for _, g := range got.Groups {
		groups = append(groups, fmt.Sprint(g.Name, g.X, g.Y, g.Skipped))
	}
	want := []string{"b{2 2 [1 2 7 8] 2} [3 9] 1", "007{1 2 [4 5] 2} [6] 0", "none left{0 2 [] 2} [] 1", "NA{1 2 [1 1] 2} [1] 0"}
	if !slices.Equal(groups, want) || got.Skipped != 3 || got.By.Name != "id" {
		t.Errorf("groups = %q, skipped = %d, want %q and 3", groups, got.Skipped, want)
	}
}

func TestCodesForMissingValues(t *testing.T) {
	for values, want := range map[string]string{
		"315 -99.99 317 400 -99.99":      "error: -99.99,",
		"-30 35 2 -99.9":                 "error: -99.9,",
		"1 -999 2 9999 3":                "error: -999,",
		"5 5 5 -999":                     "error: -999,",
		"1 2 3 -32768":                   "error: -32768,",
		"1 2 3 9.96921e36":               "error: 9.96921e+36,",
		"1 2 3 4 5 6 7 8 9 10 -5000":     "warning: -5000",
		"1e20 2e20 3e20 1e22":            "",
		"-9.9 0 5 10":                    "",
		"0 0 0 99 99 99":                 "",
		"90 95 97 99":                    "",
		"-999 -900 -500 0":               "",
		"0 0 0 0 0 0 0 0 0 0 0 0 1":      "",
		"1 2 4 8 16 32 64 128 256 512 9": "",
	} {
		got := ""
		if table, err := readText("1,"+strings.ReplaceAll(values, " ", "\n1,"), Flags{}, Options{}); err != nil {
			got = "error: " + strings.Fields(strings.Split(err.Error(), "--missing ")[1])[0]
		} else if table.Warnings != nil {
			got = "warning: " + strings.Split(table.Warnings[0], "--missing ")[1]
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", values, got, want)
		}
	}
	if got := mustRead(t, "1\n2\n3\n999\n", Fitted{X: []Column{{}}}, Options{}); len(got.Warnings) != 1 {
		t.Errorf("a code among points gives the warnings %q", got.Warnings)
	}
}

// The end of a read falls on every byte of a row in turn, past the sample.
func TestRowsAcrossReads(t *testing.T) {
	const row = "1.234;\"a\r\n\"\"b\";7\r\n"
	head := "x;note;y\r\n" + strings.Repeat(row, sampleRows)
	for shift := range len(row) + 1 {
		text := head + "#" + strings.Repeat("-", readSize-len(head)-shift-3) + "\r\n" + row + "0,5;;8\r\n"
		got := mustRead(t, text, Flags{X: "x", Y: "y"}, Options{})
		wantValues(t, "last x", got.X.Data[sampleRows-1:], 1234, 1234, 0.5)
		if shift < 3 { // these part the last \r\n of the comment, or nearly
			_, err := readText(text+"oops;;9", Flags{X: "x", Y: "y"}, Options{})
			wantError(t, err, fmt.Sprintf("line %d,", 2*sampleRows+6))
		}
	}
}

// Ambiguous cells and groups span several reads of the file.
func TestLongTable(t *testing.T) {
	const n = readSize / 8
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "g%d;%d;1.%03d\n", i%2, i, i%1000)
	}
	got := mustRead(t, text.String()+"g0;NA;0,5\n", Flags{X: "2", Y: "3", By: "1"}, Options{})
	for g, group := range got.Groups {
		for k, x := range group.X.Data {
			if i := 2*k + g; x != float64(i) || group.Y[k] != float64(1000+i%1000) {
				t.Fatalf("row %d is %v, %v", i, x, group.Y[k])
			}
		}
	}
	if got.X.Rows != n || len(got.Groups) != 2 {
		t.Errorf("got %d rows in %d groups", got.X.Rows, len(got.Groups))
	}
}

// endless repeats a text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e)+1)), nil
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("reads many megabytes")
	}
	for want, r := range map[string]io.Reader{
		"line 1: the row is longer than the limit of 16 MiB": endless("1"),
		"line 2: the row is longer":                          io.MultiReader(strings.NewReader("1,2\n3,\""), endless("a\n")),
		"no number or date in the first 1000 lines":          endless("a\n"),
		"no number or date in the first 100000 lines":        endless("#a\n"),
		"limit of 100000 columns":                            strings.NewReader(strings.Repeat("1,", maxColumns) + "1"),
		"limit of 64 KiB":                                    strings.NewReader("1," + strings.Repeat("0", maxCellBytes+1)),
	} {
		_, err := Read(t.Context(), r, Flags{}, Options{})
		wantError(t, err, want)
		if err != nil && len(err.Error()) > 300 {
			t.Errorf("the error for %q has %d bytes", want, len(err.Error()))
		}
	}
}

// A quote that opens a cell only when spaces separate must not spoil the file.
func TestOpenQuoteUnderAnotherSeparator(t *testing.T) {
	if testing.Short() {
		t.Skip("reads many megabytes")
	}
	row := "3,4," + strings.Repeat("a", 1<<10) + "\n"
	got := mustRead(t, "1,2,a \"b\n"+strings.Repeat(row, 1<<14), Flags{X: "1", Y: "2"}, Options{})
	if got.X.Rows != 1+1<<14 {
		t.Errorf("got %d rows, want %d", got.X.Rows, 1+1<<14)
	}
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestInterruptions(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows := strings.Repeat("1,2\n", readSize/2)
	cancelling := readerFunc(func(p []byte) (int, error) {
		cancel()
		return copy(p, "\n"), nil
	})
	_, err := Read(ctx, io.MultiReader(strings.NewReader(rows), cancelling), Flags{}, Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: error = %v", err)
	}
	_, err = Read(t.Context(), io.MultiReader(strings.NewReader(rows), iotest.ErrReader(io.ErrUnexpectedEOF)), Flags{}, Options{})
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("truncated: error = %v", err)
	}
}

func TestQuotesThatEncloseARow(t *testing.T) {
	for rows, encloses := range map[string]bool{
		"1,\",2\n3,\",4\n":                   true, // ditto marks
		"1,\"a,2\r\n3,b,NA\r\n5,7\",6\r\n":   true,
		"1,\"a,2\nb\",2\n":                   false,
		"1,\"a\nb\",2\n":                     false,
		"1,\"cold\nwet, dark, 3, late\",2\n": false,
		"1,\"cold\nwet, dark\",2\n":          false,
		"1,\"a\n\n,\n\",2\n":                 false,
	} {
		got := mustRead(t, "x,note,y\n0,a,0\n"+rows+"8,b,9\n", Flags{X: "x", Y: "y"}, Options{})
		wantValues(t, "x", got.X.Data, 0, 1, 8)
		if w := strings.Join(got.Warnings, "\n"); strings.HasPrefix(w, "line 3: a quote") != encloses {
			t.Errorf("%q: warnings = %q", rows, w)
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	_, err := Read(t.Context(), endless("1,2\n"), Flags{}, Options{MaxBytes: 1 << 18})
	wantError(t, err, "more memory than the limit", "--max-memory")
}
