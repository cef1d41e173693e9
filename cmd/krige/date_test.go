package main

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/krige/krige/cmd/krige/internal/table"
)

func TestAppendDate(t *testing.T) {
	for days, want := range map[float64]string{
		18225:   "2019-11-25",
		-0.25:   "1969-12-31T18:00:00Z",
		-719528: "0000-01-01",
		2932896: "9999-12-31",
		1e300:   "1e+300",
	} {
		if got := appendDate([]byte(">"), days, hasTimeOfDay(days)); string(got) != ">"+want {
			t.Errorf("%v: got %s, want >%s", days, got, want)
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := time.UnixMilli(rng.Int64N(8e12) - 4e12).UTC().Format(time.RFC3339Nano)
		days, _, err := table.ParseValue(text, "")
		if got := appendDate(nil, days, true); string(got) != text || err != nil {
			t.Fatalf("%s comes back as %s, %v", text, got, err)
		}
		days = 1000 + 30000*rng.Float64()
		if got, _, err := table.ParseValue(string(appendDate(nil, days, true)), ""); got != days || err != nil {
			t.Fatalf("%v comes back as %v, %v", days, got, err)
		}
	}
}
