package table

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// Quotes keep a row from the fast path, and change nothing else.
func TestFastPathReadsAsTheScannerDoes(t *testing.T) {
	usual := [][]string{{"7", "0", "1234"}, {"1.234", "12.500", "3"}, {"0.5", "12.25", "1234.5678901234567", "5.", "1.234"},
		{"0,5", "1,250", "-12,2512345678", "4"}, {"2020-01-01", "1999-12-31T23:59:59Z"}, {"01/02/2020", "03/03/2020", "13/02/2020"}}
	odd := []string{"-1.250", "-0", "0,5", "1,250", ".5", "1e3", "1.5e-3", "2.5e", "1.0e999", "-", "NA", "99", "1.2.3", "x", "12345678901234567890.5", "2020-01-01"}
	rng := rand.New(rand.NewPCG(1, 2))
	files, readable := 2000, 0
	if testing.Short() {
		files = 60
	}
	for range files {
		separator, lineEnd := []string{";", "\t", " ", " ; ", "  "}[rng.IntN(5)], []string{"\n", "\r\n", "\r"}[rng.IntN(3)]
		plain := strings.Join([]string{"id", "x", "other", "y", "bar"}, separator) + lineEnd
		quoted, kinds := plain, [5]int{}
		for j := range kinds {
			kinds[j] = rng.IntN(len(usual) - 2*(j/3)) // y and the error bars are no dates
		}
		for i := range 12 {
			var cells []string
			for _, kind := range kinds {
				choices := usual[kind]
				if i > 0 && rng.IntN(40) == 0 {
					choices = odd
				}
				cells = append(cells, choices[rng.IntN(len(choices))])
			}
			plain += strings.Join(cells, separator) + lineEnd
			quoted += `"` + strings.Join(cells, `"`+separator+`"`) + `"` + lineEnd
		}
		flags, options := Flags{X: "x", Y: "y", YErr: "bar", By: "id"}, Options{Notation: Notation{Missing: []string{"99", "1250"}}}
		got, err := readText(plain, flags, options)
		want, wantErr := readText(quoted, flags, options)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gives %+v, %v, but quoted %+v, %v", plain, got, err, want, wantErr)
		}
		if err == nil {
			readable++
		}
	}
	if readable < files/3 {
		t.Errorf("only %d of %d files were readable", readable, files)
	}
}
