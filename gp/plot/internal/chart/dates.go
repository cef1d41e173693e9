package chart

import (
	"math"
	"time"
)

// Lengths of time in seconds. Month and year are averages.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	month  = 2629746
	year   = 12 * month
)

// fitsCalendar reports whether the axis spans at least three seconds, within the years 1 to 9999.
func (a Axis) fitsCalendar() bool {
	const firstDay, lastDay = -719162, 2932896
	return firstDay <= a.Lo && a.Hi <= lastDay && (a.Hi-a.Lo)*day >= 3
}

// dateRulers yields the rulers whose steps are round lengths of time.
func (a Axis) dateRulers(yield func(ruler) bool) {
	for _, step := range []int64{
		1, 2, 5, 10, 15, 30,
		minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
		hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour,
		day, 2 * day, 4 * day, 7 * day, 14 * day,
		month, 2 * month, 3 * month, 6 * month,
		year, 2 * year, 5 * year, 10 * year, 20 * year, 50 * year,
		100 * year, 200 * year, 500 * year, 1000 * year, 2000 * year,
	} {
		if (a.Hi-a.Lo)*day > maxTicks*float64(step) {
			continue
		}
		rule := a.clockRuler
		if step >= month {
			rule = a.monthRuler
		}
		if !yield(rule(step)) {
			return
		}
	}
}

// clockRuler returns the ruler with a tick every step seconds. Weeks start on Monday.
func (a Axis) clockRuler(step int64) ruler {
	const monday = 4 * day // 5 January 1970
	r := ruler{step: float64(step) / day}
	first := monday + step*int64(math.Ceil((a.Lo*day-monday)/float64(step)))
	for s := first; float64(s)/day <= a.Hi; s += step {
		layout := "15:04"
		switch {
		case s%day == 0:
			layout = time.DateOnly
		case step < minute:
			layout = time.TimeOnly
		}
		r.ticks = append(r.ticks, tick{float64(s) / day, time.Unix(s, 0).UTC().Format(layout)})
	}
	switch {
	case step >= day:
	case r.widest() == len(time.DateOnly): // midnight names the day
		r.note = " (UTC)"
	default:
		r.note = time.Unix(first, 0).UTC().Format(" (2006-01-02, UTC)")
	}
	return r
}

// monthRuler returns the ruler with ticks at the starts of months or years.
func (a Axis) monthRuler(step int64) ruler {
	r := ruler{step: float64(step) / day}
	layout := "2006-01"
	if step >= year {
		layout = "2006"
	}
	stride := int(step / month)
	months := 12 * time.Unix(int64(a.Lo*day), 0).UTC().Year() / stride * stride
	for ; ; months += stride {
		t := time.Date(0, time.Month(months+1), 1, 0, 0, 0, 0, time.UTC)
		switch days := float64(t.Unix()) / day; {
		case days > a.Hi:
			return r
		case days >= a.Lo:
			r.ticks = append(r.ticks, tick{days, t.Format(layout)})
		}
	}
}
