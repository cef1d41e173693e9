package table

import "time"

const secondsPerDay = 24 * 60 * 60

// A clock is a time in UTC from the midnight of some date. With a zone it may
// fall on the day before or after.
type clock struct {
	seconds  int
	fraction float64
}

// on reads the time on a date as days since 1970. No way fits if that date does not exist.
func (t clock) on(year, month, day int) reading {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month < 1 || month > 12 || day < 1 || day > 28 && date.Day() != day {
		return reading{}
	}
	// Whole days are split off first, so an instant has the same bits in every zone.
	whole, seconds := date.Unix()/secondsPerDay, t.seconds+secondsPerDay
	whole += int64(seconds/secondsPerDay - 1)
	return oneValue(bothWays, float64(whole)+(float64(seconds%secondsPerDay)+t.fraction)/secondsPerDay)
}

// timeOfDay reads the rest of the text as an optional time and zone.
func (c *cursor) timeOfDay() (t clock, ok bool) {
	if rest := c.text[c.i:]; len(rest) > 2 && string(rest[:2]) == ", " && isDigit(rest[2]) {
		c.i++
	}
	timed := c.accept('T') || c.accept('t') || c.skipSpaces() && isDigit(c.peek())
	if timed {
		if t, ok = c.localTime(); !ok {
			return t, false
		}
	}
	if c.i == len(c.text) {
		return t, true
	}
	offset, ok := c.zone(timed)
	t.seconds -= offset
	return t, ok && c.i == len(c.text)
}

// localTime reads a time such as 9:30, 21:30:05.25 or 9:30 PM.
func (c *cursor) localTime() (t clock, ok bool) {
	hour, digits := c.number()
	if digits < 1 || digits > 2 || !c.accept(':') {
		return t, false
	}
	minute, digits := c.number()
	if digits != 2 || minute > 59 {
		return t, false
	}
	second := 0
	if c.accept(':') {
		if second, digits = c.number(); digits != 2 || second > 60 {
			return t, false
		}
		if start := c.i; c.accept('.') {
			c.number()
			fraction := parseNumber(c.text[start:c.i])
			if t.fraction = fraction.first; fraction.ways == 0 {
				return t, false
			}
		}
	}
	c.skipSpaces()
	c.acceptWord("\u202f") // Unicode's formats have this narrow space before PM
	if pm := c.acceptWord("pm"); pm || c.acceptWord("am") {
		if hour > 12 {
			return t, false
		}
		if hour %= 12; pm {
			hour += 12
		}
		c.skipSpaces()
	}
	t.seconds = (hour*60+minute)*60 + second
	return t, t.seconds <= secondsPerDay
}

// zone reads Z, UTC, GMT or an offset, and returns the seconds east of UTC.
// An offset needs its colon where it could be a number in the next column.
func (c *cursor) zone(timed bool) (seconds int, ok bool) {
	attached := timed && c.text[c.i-1] != ' '
	if c.acceptWord("z") {
		return 0, true
	}
	if c.acceptWord("utc") || c.acceptWord("gmt") {
		if attached = true; c.i == len(c.text) {
			return 0, true
		}
	}
	sign := 1
	if c.accept('-') {
		sign = -1
	} else if !c.accept('+') {
		return 0, false
	}
	hours, digits := c.number()
	minutes := 0
	switch {
	case digits == 4 && timed:
		hours, minutes, ok = hours/100, hours%100, true
	case digits == 2 && c.accept(':'):
		minutes, digits = c.number()
		ok = digits == 2
	default:
		ok = attached && (digits == 1 || digits == 2)
	}
	return sign * (hours*60 + minutes) * 60, ok && hours < 24 && minutes < 60
}
