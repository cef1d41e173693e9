package table

import "time"

// parseDate reads a cell as days since 1970, with the day first and with the
// month first as far as the order allows. A year of two digits needs an order.
func parseDate(cell []byte, order string) reading {
	c := cursor{text: cell}
	a, aDigits := c.number()
	mark := c.peek()
	switch {
	case aDigits == 0:
		return c.monthDayYear(order)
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
		return t.on(a, b, last)
	case aDigits == 2 && lastDigits == 2 && order == YMD:
		return t.on(fullYear(a), b, last)
	case aDigits < 4 && lastDigits == 2 && (order == DMY || order == MDY):
		last = fullYear(last)
	case aDigits == 4 || lastDigits != 4:
		return reading{}
	}
	if named || order == DMY || order != MDY && mark == '.' {
		return t.on(last, b, a)
	}
	dmy, mdy := t.on(last, b, a), t.on(last, a, b)
	return either(dmy.first, dmy.ways != 0 && order != MDY, mdy.first, mdy.ways != 0)
}

// fullYear puts a year of two digits between 1969 and 2068, as POSIX does.
func fullYear(year int) int { return 1969 + (year+100-69)%100 }

// monthDayYear reads a date such as Nov 25, 2019.
func (c *cursor) monthDayYear(order string) reading {
	month, spaced := c.monthName(), c.skipSpaces()
	day, dayDigits := c.number()
	c.accept(',')
	c.skipSpaces()
	year, yearDigits := c.number()
	t, ok := c.timeOfDay()
	if yearDigits == 2 && order == MDY {
		year, yearDigits = fullYear(year), 4
	}
	if !ok || !spaced || dayDigits > 2 || yearDigits != 4 {
		return reading{}
	}
	return t.on(year, month, day)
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
	if word == "" || c.peek()|lowerCase != word[0]|lowerCase || !hasPrefixFold(c.text[c.i:], word) {
		return false
	}
	c.i += len(word)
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
			c.acceptWord(name[3:])
			return int(m)
		}
	}
	return 0
}

func (c *cursor) skipSpaces() bool {
	start := c.i
	for c.peek() == ' ' {
		c.i++
	}
	return c.i > start
}

// ParseDate reads a date that starts with its year, as days since 1970.
func ParseDate(text []byte) (days float64, ok bool) {
	r := parseDate(text, "")
	return r.first, r.ways != 0
}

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
