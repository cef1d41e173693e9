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

func (c *cursor) skipSpaces() bool {
	start := c.i
	for c.peek() == ' ' {
		c.i++
	}
	return c.i > start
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
