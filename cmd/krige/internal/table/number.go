package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// ways is a set of the two ways to read a number or a date.
type ways uint8

const (
	decimalPoint, dayFirst   ways = 1, 1
	decimalComma, monthFirst ways = 2, 2
	bothWays                 ways = 3
)

// A reading holds the ways in which a cell can be read, and its value in
// each. Where only one way fits, both values are that way's.
type reading struct {
	ways          ways
	first, second float64
}

// in returns the value in one way.
func (r reading) in(w ways) float64 {
	if w == decimalComma {
		return r.second
	}
	return r.first
}

// oneValue returns a reading that has the same value in all its ways.
func oneValue(w ways, v float64) reading { return reading{w, v, v} }

// either joins the outcomes of reading a cell in the first and second way.
func either(first float64, firstOK bool, second float64, secondOK bool) reading {
	switch {
	case firstOK && secondOK:
		return reading{bothWays, first, second}
	case firstOK:
		return oneValue(decimalPoint, first)
	case secondOK:
		return oneValue(decimalComma, second)
	}
	return reading{}
}

const (
	maxDigits = 19   // up to this length every integer fits a uint64
	lowerCase = 0x20 // the bit that makes an ASCII letter lower case
)

// parseNumber reads a cell with a decimal point and with a decimal comma.
// Values are correctly rounded, and infinite if too large.
func parseNumber(cell []byte) reading {
	if r, end := plainNumber(cell, 0, ','); r.ways != 0 && end == len(cell) {
		return r
	}
	sign, body := cutSign(cell)
	point, pointOK := parseWithMarks(body, '.', ",")
	comma, commaOK := parseWithMarks(body, ',', ".")
	return either(sign*point, pointOK, sign*comma, commaOK)
}

// plainNumber reads a number such as -12.5 or 1.5e3 at data[i], if there is one, and returns its end.
// The byte comma is ',' if that may be its mark too, and otherwise '.'.
func plainNumber(data []byte, i int, comma byte) (r reading, end int) {
	if uint(i) >= uint(len(data)) {
		return reading{}, i
	}
	minus := int((uint32(data[i]^'-') - 1) >> 31) // 1 or 0, without a branch for random signs to mislead
	sign, i := float64(1-2*minus), i+minus
	point, mantissa := scanDigits(data, i, 0)
	end, scale, w := point, 0, bothWays // the number is mantissa/10^scale
	if point < len(data) && (data[point] == '.' || data[point] == comma) {
		for end = point + 1; end+8 <= len(data); end += 8 { // eight digits at a time
			const each = 0x01010101_01010101
			word := binary.LittleEndian.Uint64(data[end:end+8]) ^ '0'*each
			if others := (word + (0x80-10)*each | word) & (0x80 * each); others != 0 { // marks the bytes over 9
				count := bits.TrailingZeros64(others) / 8 & 7
				end, mantissa = end+count, mantissa*powersOfTen[count]+eightDigits(word<<8<<((56-8*count)&63))
				break
			}
			mantissa = mantissa*1e8 + eightDigits(word)
		}
		end, mantissa = scanDigits(data, end, mantissa)
		if scale, w = end-point-1, decimalPoint; data[point] == ',' {
			w = decimalComma
		}
	}
	if point == i || w == decimalComma && scale == 0 {
		return reading{}, end
	}
	fits := point-i+scale <= maxDigits
	if w == decimalPoint && end+1 < len(data) && data[end]|lowerCase == 'e' {
		last, _ := scanDigits(data, end+2, 0) // past the exponent's sign or first digit
		exponent, err := strconv.Atoi(string(data[end+1 : last]))
		scale, end, fits = scale-exponent, last, fits && err == nil
	} else if scale == 3 && isLeadingGroup(data[i:point]) {
		whole := sign * float64(int64(mantissa))
		if w == decimalComma {
			return reading{bothWays, whole, whole / 1000}, end
		}
		return reading{bothWays, whole / 1000, whole}, end
	}
	if fits && mantissa < 1<<53 && uint(scale) <= 22 { // both are exact
		return oneValue(w, float64(int64(mantissa))/(sign*math.Pow10(scale))), end
	}
	if fits && uint(scale) < uint(len(reciprocals)) {
		// The exact product lies less than 2 above this one, so where both ends round alike, so does it.
		shift, by := bits.LeadingZeros64(mantissa)&63, &reciprocals[scale]
		product, _ := bits.Mul64(mantissa<<shift, by.fraction)
		if v := float64(int64(product)); v == float64(int64(product+2)) {
			return oneValue(w, v*(sign*math.Float64frombits(by.unit-uint64(shift)<<52))), end
		}
	}
	v, err := strconv.ParseFloat(string(data[i:end]), 64)
	return either(sign*v, err == nil && w == decimalPoint, 0, false), end
}

var powersOfTen = [8]uint64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

// reciprocals holds 10⁻ⁱ, rounded down, as fraction/2⁶⁴ times a power of two with the bits of unit.
var reciprocals = func() (table [28]struct{ fraction, unit uint64 }) {
	for i, fives := 0, uint64(1); i < len(table); i, fives = i+1, 5*fives {
		shift := bits.LeadingZeros64(fives)
		table[i].fraction, _ = bits.Div64(1<<62, 0, fives<<shift)
		table[i].unit = math.Float64bits(math.Ldexp(1, shift-62-i))
	}
	return table
}()

// eightDigits returns the number whose digits are the bytes of a word, from the
// lowest. It sums them in pairs, then in fours.
func eightDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff_00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff_0000ffff
	return word * (10000<<32 + 1) >> 32
}

func cutSign(cell []byte) (sign float64, body []byte) {
	for _, minus := range [...]string{"-", "−"} {
		if body, ok := bytes.CutPrefix(cell, []byte(minus)); ok {
			return -1, body
		}
	}
	return 1, bytes.TrimPrefix(cell, []byte("+"))
}

// scanDigits appends the digits from text[i] on to n, which may wrap around.
func scanDigits(text []byte, i int, n uint64) (end int, value uint64) {
	for ; i < len(text) && isDigit(text[i]); i++ {
		n = 10*n + uint64(text[i]-'0')
	}
	return i, n
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// isLeadingGroup reports whether a thousands mark may follow these digits.
func isLeadingGroup(digits []byte) bool {
	return 1 <= len(digits) && len(digits) <= 3 && digits[0] != '0'
}

// parseWithMarks reads an unsigned number with the given decimal mark. Unless it has an exponent,
// its thousands may go in threes, set off by the given mark or by one that suits either decimal mark.
func parseWithMarks(text []byte, decimal byte, thousands string) (v float64, ok bool) {
	n, _ := scanDigits(text, 0, 0)
	plain, text, grouped := append(make([]byte, 0, 32), text[:n]...), text[n:], false
	for _, mark := range [...]string{thousands, " ", "\u00a0", "\u202f", "\u2009", "\xa0", "'", "’"} {
		if grouped || len(text) == 0 || text[0] == decimal || !isLeadingGroup(plain) {
			break
		}
		for bytes.HasPrefix(text, []byte(mark)) {
			if n, _ = scanDigits(text, len(mark), 0); n != len(mark)+3 {
				return 0, false
			}
			plain, text, grouped = append(plain, text[len(mark):n]...), text[n:], true
		}
	}
	// A point may end a number, as in Fortran's "5.".
	if n, _ = scanDigits(text, 1, 0); len(text) > 0 && text[0] == decimal && (n > 1 || decimal == '.' && !grouped) {
		plain, text = append(append(plain, '.'), text[1:n]...), text[n:]
	}
	if len(plain) == 0 || len(text) > 0 && (grouped || text[0]|lowerCase != 'e' || bytes.IndexByte(text, '_') >= 0) {
		return 0, false
	}
	v, err := strconv.ParseFloat(string(append(plain, text...)), 64)
	return v, err == nil || math.IsInf(v, 0)
}
