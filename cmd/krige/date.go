package main

import (
	"math"
	"strconv"
	"time"

	"github.com/krige/krige/cmd/krige/internal/table"
)

// hasTimeOfDay reports whether a date, in days since 1970, is not at midnight.
func hasTimeOfDay(days float64) bool { return days != math.Floor(days) }

// appendDate appends a date, given in days since 1970, as YYYY-MM-DD or with
// its time as RFC 3339. The seconds have the fewest decimals, up to nine, that
// read back to the same bits. Outside the years 0 to 9999 it appends the number.
func appendDate(dst []byte, days float64, withTime bool) []byte {
	const year0, year10000, secondsPerDay = -719528, 2932897, 24 * 60 * 60
	if !(year0 <= days && days < year10000) {
		return strconv.AppendFloat(dst, days, 'g', -1, 64)
	}
	whole := math.Floor(days)
	midnight := time.Unix(int64(whole)*secondsPerDay, 0).UTC()
	if !withTime {
		return midnight.AppendFormat(dst, time.DateOnly)
	}
	sinceMidnight := time.Duration(math.Round((days - whole) * float64(24*time.Hour)))
	for unit := time.Second; ; unit /= 10 {
		text := midnight.Add(sinceMidnight.Round(unit)).AppendFormat(dst, time.RFC3339Nano)
		if back, ok := table.ParseDate(text[len(dst):]); ok && back == days || unit == time.Nanosecond {
			return text
		}
	}
}
