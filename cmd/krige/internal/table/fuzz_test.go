package table

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// FuzzRead checks that any text gives a sound table or a printable error, and
// that the kind of line end makes no difference.
func FuzzRead(f *testing.F) {
	for _, test := range sameTable {
		f.Add(test.text, "t", "v", "")
	}
	for _, test := range refusals {
		f.Add(test.text, "1", "2", "")
	}
	f.Add("id;a;b;y\nx;25-Nov-2019 6:00 PM+01:00;1.234;-999\n", "a,3-3", "y", "id")
	f.Fuzz(func(t *testing.T, text, x, y, by string) {
		checkAgainstStrconv(t, text)
		fitted := Fitted{X: []Column{{Name: x, Position: len(by)}}}
		if _, err := readText(text, fitted, Options{KeepMissing: true, Notation: Notation{Missing: []string{y}, Dates: MDY}}); err != nil {
			checkPrintable(t, err.Error())
		}
		for _, s := range []Selection{Flags{}, Flags{X: x, Y: y, By: by}, Flags{X: "1", Y: x, YErr: y}, fitted} {
			got, err := readText(text, s, Options{})
			if err != nil {
				checkPrintable(t, err.Error())
				continue
			}
			checkSound(t, got)
			if strings.ContainsAny(text, "\r\"") {
				continue
			}
			if again := mustRead(t, strings.ReplaceAll(text, "\n", "\r\n"), s, Options{}); !reflect.DeepEqual(got, again) {
				t.Errorf("got %+v, but with CRLF %+v", got, again)
			}
		}
	})
}

func checkPrintable(t *testing.T, message string) {
	t.Helper()
	if strings.ContainsFunc(message, func(c rune) bool { return c < ' ' }) {
		t.Errorf("message %q has control codes", message)
	}
}

func checkSound(t *testing.T, got *Table) {
	t.Helper()
	n := got.X.Rows
	if got.X.Cols != len(got.Inputs) || len(got.X.Data) != n*got.X.Cols || got.Target.Position > 0 && len(got.Y) != n || got.Skipped < 0 {
		t.Errorf("shapes disagree: %+v", got)
	}
	for _, v := range slices.Concat(got.X.Data, got.Y, got.YErr) {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			t.Errorf("got the value %v", v)
		}
	}
	if slices.ContainsFunc(got.YErr, func(v float64) bool { return v < 0 }) {
		t.Errorf("got the error bars %v", got.YErr)
	}
	for _, g := range got.Groups {
		n -= g.X.Rows
	}
	if got.By.Position > 0 && n != 0 {
		t.Errorf("%d rows are in no group", n)
	}
	checkPrintable(t, strings.Join(got.Warnings, " "))
}

// FuzzPreamble checks that no text above a named header costs a row of data
// or changes one, unless it is refused or adds rows of its own.
func FuzzPreamble(f *testing.F) {
	f.Add("Report 2019\nSite;7\n", uint8(1), 0.5, -1.234)
	f.Add("# a b\n\\k = 1\n", uint8(3), 1e300, 123.456)
	f.Fuzz(func(t *testing.T, above string, form uint8, x, y float64) {
		separator := string("\t;, "[form%4])
		text := fmt.Sprintf("%s\nx%sy\n", above, separator) + strings.Repeat(fmt.Sprintf("%v%s%v\n", x, separator, y), 1+int(form/4%4))
		got, err := readText(text, Flags{X: "x", Y: "y"}, Options{})
		if err != nil || math.IsNaN(x) || math.IsNaN(y) {
			return
		}
		if n := len(got.Y); n <= int(form/4%4) || got.X.Data[n-1]+got.Y[n-1] != x+y {
			t.Errorf("%q gives %+v", text, got)
		}
	})
}
