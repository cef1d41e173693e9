package table

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"time"
)

// A DateOrder says whether 01/02/2020 has the day or the month first. The
// zero value lets the column decide. A *DateOrder is a [flag.Value].
type DateOrder string

// The orders of day, month and year.
const (
	DMY DateOrder = "dmy"
	MDY DateOrder = "mdy"
)

// String returns the order as the --dates flag spells it.
func (o DateOrder) String() string { return string(o) }

// Set sets the order from the text of the --dates flag.
func (o *DateOrder) Set(text string) error {
	if order := DateOrder(text); order != DMY && order != MDY {
		return errors.New("want dmy or mdy")
	}
	*o = DateOrder(text)
	return nil
}

const secondsPerDay = 24 * 60 * 60

// parseDate reads a cell as days since 1970, with the day first and with the
// month first as far as the order allows.
func parseDate(cell []byte, order DateOrder) reading {
	c := cursor{text: cell}
	a, aDigits := c.number()
	mark := c.peek()
	switch {
	case aDigits == 0:
		return c.monthDayYear()
	case aDigits == 3 || aDigits > 4 || mark != '-' && mark != '/' && mark != '.' && mark != ' ':
		return reading{}
	}
	c.i++
	b, bDigits := c.number()
	named := bDigits == 0
	if named {
		b = c.monthName()
	} else if mark == ' ' {
		return reading{}
	}
	last, lastDigits := 1, 0
	if c.accept(mark) {
		last, lastDigits = c.number()
	} else if aDigits == 4 && mark == '-' && bDigits == 2 {
		lastDigits = 1 // a month alone stands for its first day
	}
	t, ok := c.timeOfDay()
	switch {
	case !ok || bDigits > 2:
		return reading{}
	case aDigits == 4 && (lastDigits == 1 || lastDigits == 2):
		v, ok := t.on(a, b, last)
		return either(v, ok, v, ok)
	case aDigits == 4 || lastDigits != 4:
		return reading{}
	case named || order == DMY || order == "" && mark == '.':
		v, ok := t.on(last, b, a)
		return either(v, ok, v, ok)
	}
	dmy, dmyOK := t.on(last, b, a)
	mdy, mdyOK := t.on(last, a, b)
	return either(dmy, dmyOK && order != MDY, mdy, mdyOK)
}

// monthDayYear reads a date such as Nov 25, 2019.
func (c *cursor) monthDayYear() reading {
	month := c.monthName()
	if month == 0 || !c.skipSpaces() {
		return reading{}
	}
	day, dayDigits := c.number()
	c.accept(',')
	c.skipSpaces()
	year, yearDigits := c.number()
	t, ok := c.timeOfDay()
	if !ok || dayDigits > 2 || yearDigits != 4 {
		return reading{}
	}
	v, ok := t.on(year, month, day)
	return either(v, ok, v, ok)
}

// A clock is a time in UTC from the midnight of some date. With a zone it may
// fall on the day before or after.
type clock struct {
	seconds  int
	fraction float64
}

// on returns the time on a date in days since 1970, if that date exists.
func (t clock) on(year, month, day int) (days float64, ok bool) {
	if month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if day > 28 && date.Day() != day {
		return 0, false
	}
	// Whole days are split off first, so an instant has the same bits in every zone.
	whole, seconds := date.Unix()/secondsPerDay, t.seconds+secondsPerDay
	whole += int64(seconds/secondsPerDay - 1)
	return float64(whole) + (float64(seconds%secondsPerDay)+t.fraction)/secondsPerDay, true
}

// A cursor steps through the parts of a date.
type cursor struct {
	text []byte
	i    int
}

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.i < len(c.text) {
		return c.text[c.i]
	}
	return 0
}

func (c *cursor) accept(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.i++
	return true
}

// acceptWord accepts a word in any letter case.
func (c *cursor) acceptWord(word string) bool {
	end := c.i + len(word)
	if end > len(c.text) || c.text[c.i]|lowerCase != word[0]|lowerCase || !bytes.EqualFold(c.text[c.i:end], []byte(word)) {
		return false
	}
	c.i = end
	return true
}

// number reads digits. The value means nothing if there are too many.
func (c *cursor) number() (value, digits int) {
	end, n := scanDigits(c.text, c.i, 0)
	digits, c.i = end-c.i, end
	return int(n), digits
}

// monthName reads an English name of a month, or returns 0.
func (c *cursor) monthName() int {
	for m := time.January; m <= time.December; m++ {
		if name := m.String(); c.acceptWord(name[:3]) {
			if len(name) > 3 {
				c.acceptWord(name[3:])
			}
			return int(m)
		}
	}
	return 0
}

// timeOfDay reads the rest of the text as an optional time and zone.
func (c *cursor) timeOfDay() (t clock, ok bool) {
	if c.i == len(c.text) {
		return t, true
	}
	if rest := c.text[c.i:]; len(rest) > 2 && string(rest[:2]) == ", " && isDigit(rest[2]) {
		c.i++
	}
	timed := c.accept('T') || c.skipSpaces() && isDigit(c.peek())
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

func (c *cursor) skipSpaces() bool {
	start := c.i
	for c.peek() == ' ' {
		c.i++
	}
	return c.i > start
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

// NeedsTime reports whether a date, in days since 1970, is not at midnight.
func NeedsTime(days float64) bool { return days != math.Floor(days) }

// AppendDate appends a date, given in days since 1970, as YYYY-MM-DD or with
// its time as RFC 3339. The seconds have the fewest decimals, up to nine, that
// read back to the same bits. Outside the years 0 to 9999 it appends the number.
func AppendDate(dst []byte, days float64, withTime bool) []byte {
	const year0, year10000 = -719528, 2932897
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
		if r := parseDate(text[len(dst):], ""); r.ways != 0 && r.first == days || unit == time.Nanosecond {
			return text
		}
	}
}
