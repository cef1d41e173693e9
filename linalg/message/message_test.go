package message

import (
	"strings"
	"testing"
)

func TestTexts(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Format("%v row(s), %v input(s)", 1, 0), "1 row, 0 inputs"},
		{Format("%v is about %r", 0.123456789, 0.123456789), "0.123456789 is about 0.123"},
		{Format("%v× 100%", "%v(s)"), "%v(s)× 100%"},
		{Error("no %v", "rows").Error(), "no rows"},
		{Quote(strings.Repeat("a", 50)), `"` + strings.Repeat("a", 40) + `..."`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
