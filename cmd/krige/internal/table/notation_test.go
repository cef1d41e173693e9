package table

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// months returns a table of so many packed months, from January 1970.
func months(n int) string {
	text := "x,y\n"
	for i := range n {
		text += fmt.Sprintf("%d%02d,1\n", 1970+i/12, 1+i%12)
	}
	return text
}

func TestNotation(t *testing.T) {
	const labelled = "id,x,y\n#1,1,2\na,3,4\n!b,5,6\n"
	for _, test := range []struct {
		text              string
		given, remembered Notation
		want              string // x and y as printed, or part of the error
	}{
		{text: "x;y\n1;1.131\n2;735\n", want: "--decimal point or --decimal comma"},
		{text: "x\ty\n1\t1.131\n", want: "[1] [1.131]"},
		{text: "x;y\n1;1.131\n2;735\n", given: Notation{Decimal: Comma}, want: "[1 2] [1131 735]"},
		{text: "x;y\n1;1,131\n", given: Notation{Decimal: Point}, want: "[1] [1131]"},
		{text: "x;y\n1;1.5\n", given: Notation{Decimal: Comma}, want: "does not fit --decimal comma"},
		{text: "x;y\n01/02/1970;1\n13/01/1970;1\n", given: Notation{Decimal: Comma}, want: "[31 12] [1 1]"},
		{text: "x;y\n1;1.131\n", remembered: Notation{Decimal: Comma}, want: "[1] [1131]"},
		{text: "x;y\n1.5;1.131\n", remembered: Notation{Decimal: Comma}, want: "[1.5] [1.131]"},
		{text: "x,y\n1,1.131\n", remembered: Notation{Decimal: Comma}, want: "--decimal"},

		{text: months(10), want: `"197001" could be a packed date`},
		{text: "x,y\n" + strings.Repeat("2015123123,1\n20151231,1\n", 5), want: "--dates ymd or --dates number"},
		{text: months(10), given: Notation{Dates: Number}, want: "[197001 197002 "},
		{text: months(10) + "197013,1\n", want: "[197001 197002 "},
		{text: months(3), given: Notation{Dates: YMD}, want: "[0 31 59] [1 1 1]"},
		{text: "x,y\n19700102,197001\n1970010206,197001\n197001021200,197001\n", given: Notation{Dates: YMD}, want: "[1 1.25 1.5] [197001 "},
		{text: months(3) + "197013,1\n", given: Notation{Dates: YMD}, want: `line 5, column 1 (x): "197013" is no packed date`},
		{text: "x,y\n700102,1\n", given: Notation{Dates: YMD}, want: "does not fit --dates ymd"},
		{text: "x,y\n12/31/69,1\n1/1/68 12:00 PM,2\n\"Jan 2, 70\",3\n", given: Notation{Dates: MDY}, want: "[-1 35794.5 1] "},
		{text: "x,y\n02.01.70,1\n03-Jan-70,2\n", given: Notation{Dates: DMY}, want: "[1 2] "},
		{text: "x,y\n70-01-02,1\n", given: Notation{Dates: YMD}, want: "[1] "},
		{text: "x,y\n1970-01-02t06:00:00z,1\n", want: "[1.25] "},

		{text: "x,y\n1,5\n2,-999\n3,6\n4,7\n", want: `line 3, column 2 (y): "-999" (1 row) lies far`},
		{text: "x,y\n1,5\n2,-999\n3,6\n4,7\n", given: Notation{Missing: []string{None}}, want: "[5 -999 6 7]"},
		{text: "x,y\n1,5\n2,-999\n3,6\n", remembered: Notation{Missing: []string{"-999"}}, given: Notation{Missing: []string{"6"}}, want: "[1] [5]"},

		{text: labelled, want: `line 2, column 1 (id): "#1" could start a comment`},
		{text: "id,x,y\n#1,1,2\n", want: "--comment"},
		{text: "id x y\na 1 2\n!b 3 4\n", want: "--comment"},
		{text: labelled, given: Notation{Comment: None}, want: "[1 3 5] [2 4 6]"},
		{text: labelled, remembered: Notation{Comment: Hash}, want: "[3] [4]"},
		{text: "id,x,y\na,1,2\n# note, as, prose\n#id,x,y\n", want: "[1] [2]"},
		{text: "n,x,y\n1,1,2\n#2,3,4\n", want: "[1] [2]"},
		{text: "x,y\n####,1\n2,3\n", given: Notation{Comment: Hash}, want: `line 2, column 1 (x): "####" is what a spreadsheet shows`},
		{text: "n x y\n1 2 3\n#### 4 5\n", want: "too narrow"},
		{text: "x,y\n1,2\n3,####\n", want: `"####" is not a number`},
		{text: "x y\n########\n## 2019\n1 2\n", want: "[1] [2]"},

		{text: "x,y,serial\n1,2,77\n3,4\n5,6\n", want: "[1 3 5] [2 4 6]"},
		{text: "x y serial\n1 2 A7\n3 4\n5 6\n", want: "[1 3 5] [2 4 6]"},
		{text: "x\ty\tlong note\n1\t2\n3\t4\n", want: "[1 3] [2 4]"},
		{text: "x,y,note\n1,2\n3,4,a\n5,6,b\n", want: "[1 3 5] [2 4 6]"},
		{text: "x,note,y\n1,a,2\n3,4\n5,b,6\n", want: "it ends before y"},
		{text: "x (s) y e\n1 2 3\n", want: "line 1 has the names, but is no header"},
		{text: "x\ny\nweight\n1 2 3\n", want: "[1] [2]"},
		{text: "#Fields: x y\n1 2\n", want: "[1] [2]"},
		{text: "//x,y\n1,2\n", want: "[1] [2]"},
	} {
		table, err := readText(test.text, Flags{X: "x", Y: "y"}, Options{Notation: test.given, Remembered: test.remembered})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(table.X.Data, table.Y)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%q with %+v, after %+v: got %s, want %s", test.text, test.given, test.remembered, got, test.want)
		}
	}
}

func TestSettledNotation(t *testing.T) {
	for text, want := range map[string]Notation{
		"1;2;3\n":               {},
		"1;2,5;3\n":             {Decimal: Comma},
		"1;2;3,5\n":             {Decimal: Comma},
		"1,2.125,3\n":           {Decimal: Point},
		"1.5;2,5;3\n":           {},
		"01/13/2020;2;3\n":      {Dates: MDY},
		"13/01/2020;2.5;3\n":    {Decimal: Point, Dates: DMY},
		"2020-01-13;2;3\n":      {},
		"13.01.2020;2.125;,5\n": {Decimal: Comma},
	} {
		if got := mustRead(t, text, Flags{X: "1", Y: "2"}, Options{}).Notation; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestDoubtfulShortRowsGetAWarning(t *testing.T) {
	for text, warned := range map[string]bool{
		"x,y,z\n1,2,3\n4,5\n6,7\n":   false,
		"x,y,z\n1,2,3\n4,5\n6,7,8\n": true,
		"x y z\n1 2 3\n4 5\n6 7\n":   true,
	} {
		got := mustRead(t, text, Flags{X: "x", Y: "y"}, Options{})
		if strings.HasPrefix(strings.Join(got.Warnings, ""), "line 3 has only 2 cells") != warned {
			t.Errorf("%q: warnings = %q", text, got.Warnings)
		}
	}
}

func TestLinesOfRows(t *testing.T) {
	got := mustRead(t, "id,x,y\na,1,2\n\nb,1,2\na,NA,2\n\"a\n\",1,2\na,1,2\n", Flags{X: "x", Y: "y", By: "id"}, Options{})
	if text := fmt.Sprint(got.Lines, got.Groups[1].Lines); text != "[2 6 8 4] [4]" {
		t.Errorf("got %s", text)
	}
}

func TestDriftAndCategories(t *testing.T) {
	const text = "land,n,h,x,y\nlost,7,1,1,NA\nZA,2,10,1,1\nNA,1,20,2,2\n,1,1,1,1\n?,1,1,1,1\nZA,1,30,3,3\n"
	got := mustRead(t, text, Flags{X: "x", Drift: "h", Category: "land,n", Y: "y"}, Options{Notation: Notation{Missing: []string{"?"}}})
	wantValues(t, "x", got.X.Data, 1, 10, 0, 0, 2, 20, 1, 1, 3, 30, 0, 1)
	inputs := []Column{
		{Name: "x", Position: 4},
		{Name: "h", Position: 3, Drift: true},
		{Name: "land", Position: 1, Category: true, Levels: []string{"ZA", "NA"}},
		{Name: "n", Position: 2, Category: true, Levels: []string{"2", "1"}},
	}
	if !reflect.DeepEqual(got.Inputs, inputs) || got.Skipped != 3 {
		t.Errorf("got %+v", got)
	}

	const points = "x,h,n,land\n1,2,1,NA\n3,4,2,BW\n"
	_, err := readText(points, Fitted{X: inputs}, Options{})
	wantError(t, err, `line 3, column 4 (land): "BW" is a label that the model has not seen`)
	got = mustRead(t, points, Fitted{X: inputs, NewLevels: true}, Options{})
	wantValues(t, "points", got.X.Data, 1, 2, 1, 1, 3, 4, 2, 0)
	if levels := fmt.Sprint(got.Inputs[2].Levels, inputs[2].Levels); levels != "[ZA NA BW] [ZA NA]" {
		t.Errorf("the new and the old levels are %s", levels)
	}

	_, err = readText(text, Flags{X: "x,land", Y: "y"}, Options{})
	wantError(t, err, "(land)", "--category")
}

func TestLatin1NamesStayApart(t *testing.T) {
	_, err := readText("x,h\xf6he\n1,2\n", Flags{X: "x", Y: "h\xfche"}, Options{})
	wantColumnError(t, err, "no column")
	wantValues(t, "y", mustRead(t, "x,h\xf6he\n1,2\n", Flags{X: "x", Y: "H\xf6HE"}, Options{}).Y, 2)
}
