package chart

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func days(t *testing.T, text string) float64 {
	t.Helper()
	at, err := time.Parse(time.DateTime, text)
	if err != nil {
		t.Fatal(err)
	}
	return float64(at.Unix()) / 86400
}

func TestTicksAreRound(t *testing.T) {
	dates := func(from, to string) Axis { return Axis{Lo: days(t, from), Hi: days(t, to), Date: true} }
	for _, c := range []struct {
		axis Axis
		want string
	}{
		{Axis{Hi: 10}, "0 2 4 6 8 10"},
		{Axis{Lo: 0.1, Hi: 0.7}, "0.2 0.4 0.6"},
		{Axis{Lo: -1.2, Hi: 1.2}, "-1.0 -0.5 0.0 0.5 1.0"},
		{Axis{Hi: 2e-9}, "0 0.5e-9 1.0e-9 1.5e-9 2.0e-9"},
		{Axis{Lo: 1.7e9, Hi: 1.7e9 + 50}, "1700000000 1700000010 1700000020 1700000030 1700000040 1700000050"},
		{Axis{Lo: 1.7e9, Hi: 1.7e9 + 0.05}, "0.00 0.01 0.02 0.03 0.04 0.05 - 1700000000"},
		{Axis{Lo: -1e12 - 4, Hi: -1e12}, "-4 -3 -2 -1 0 + 1000000000000"},
		{Axis{Lo: -1.7e308, Hi: 1.7e308}, "-1e308 0 1e308"},
		{Axis{Lo: 20, Hi: 20}, "18 19 20 21 22"},
		{Axis{}, "-1.0 -0.5 0.0 0.5 1.0"},
		{dates("1958-03-01 00:00:00", "2001-12-01 00:00:00"), "1960 1970 1980 1990 2000"},
		{dates("2000-01-03 00:00:00", "2000-12-29 00:00:00"), "2000-04 2000-07 2000-10"},
		{dates("2024-01-01 00:00:00", "2024-01-25 00:00:00"), "2024-01-01 2024-01-08 2024-01-15 2024-01-22"},
		{dates("1969-12-31 10:00:00", "1970-01-01 08:00:00"), "12:00 18:00 1970-01-01 06:00 (UTC)"},
		{dates("2019-11-25 08:00:01", "2019-11-25 08:00:19"), "08:00:05 08:00:10 08:00:15 (2019-11-25, UTC)"},
		{Axis{Hi: 4e9, Date: true}, "0 1e9 2e9 3e9 4e9 (days since 1970)"},
	} {
		r := c.axis.Padded(0).ruler(5.01, 1, 0)
		var labels []string
		for _, tick := range r.ticks {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " ") + r.note; got != c.want {
			t.Errorf("%+v: got %q, want %q", c.axis, got, c.want)
		}
	}
}

func TestEveryRangeHasDistinctTicks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range 2000 {
		size := math.Pow(10, 616*rng.Float64()-308)
		if i%2 == 0 {
			size = math.Pow(10, 8*rng.Float64())
		}
		lo := size * (2*rng.Float64() - 1)
		a := Axis{Lo: lo, Hi: lo + size*math.Pow(10, -18*rng.Float64()), Date: i%4 == 0}.Padded(0)
		r := a.ruler(600*rng.Float64(), 28, 8)
		if len(r.ticks) < 2 || r.widest() > 18 {
			t.Fatalf("%+v: ticks %v", a, r.ticks)
		}
		for j, tick := range r.ticks[1:] {
			if last := r.ticks[j]; last.label == tick.label || !(a.Share(last.value) < a.Share(tick.value)) {
				t.Fatalf("%+v: ticks %v", a, r.ticks)
			}
		}
	}
}
