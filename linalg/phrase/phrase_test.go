package phrase

import (
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	for _, test := range [][2]string{
		{Plural(0, "row"), "0 rows"},
		{Plural(1, "row"), "1 row"},
		{Printable("a\x1b[0m\u009b\xe4"), `a\u001b[0m\u009b` + "\xe4"},
		{ValidUTF8("ä\xe4\ufffd"), `ä\xe4` + "\ufffd"},
		{Abridge("äöü", 3), "äöü"},
		{Abridge("\xe4öü", 2), "\xe4ö…"},
		{Quote("a\n" + strings.Repeat("b", 200)), `"a\n` + strings.Repeat("b", 118) + `…"`},
		{Name("H\xf6he\t"), `H\xf6he\u0009`},
	} {
		if got, want := test[0], test[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
