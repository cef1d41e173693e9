package table

import (
	"bytes"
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

// maxDigits is the length up to which every integer fits a uint64.
const maxDigits = 19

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
	minus := 0 // a number needs no branch, which random signs would mislead
	if i < len(data) && data[i] == '-' {
		minus = 1
	}
	sign, i := float64(1-2*minus), i+minus
	point, mantissa := scanDigits(data, i, 0)
	end, decimals, w := point, 0, bothWays
	if point < len(data) && (data[point] == '.' || data[point] == comma) {
		end, mantissa = scanDigits(data, point+1, mantissa)
		if decimals, w = end-point-1, decimalPoint; data[point] == ',' {
			w = decimalComma
		}
	}
	if w == decimalPoint && end+1 < len(data) && data[end]|lowerCase == 'e' {
		end, _ = scanDigits(data, end+2, 0) // past the exponent's sign or first digit
		v, err := strconv.ParseFloat(string(data[i:end]), 64)
		return either(sign*v, err == nil, 0, false), end
	}
	if point == i || point-i+decimals > maxDigits || w == decimalComma && decimals == 0 {
		return reading{}, end
	}
	v := float64(int64(mantissa)) / math.Pow10(decimals)
	if mantissa >= 1<<53 { // below that both are exact
		v = quotient(mantissa, uint64(math.Pow10(decimals)))
	}
	switch v *= sign; {
	case decimals != 3 || !isLeadingGroup(data[i:point]):
		return oneValue(w, v), end
	case w == decimalPoint:
		return reading{bothWays, v, sign * float64(int64(mantissa))}, end
	default:
		return reading{bothWays, sign * float64(int64(mantissa)), v}, end
	}
}

// quotient returns n/d correctly rounded for n > 0, which spares most numbers a second
// pass through strconv.
func quotient(n, d uint64) float64 {
	// Scale for a quotient of 62 or 63 bits. A remainder sets its last bit, so
	// that the conversion does not see a tie where there is none.
	nShift, dShift := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	n, d = n<<nShift, d<<dShift
	q, remainder := bits.Div64(n>>2, n<<62, d)
	const exponentBias, fractionBits = 1023, 52
	scale := math.Float64frombits(uint64(exponentBias+dShift-nShift-62) << fractionBits)
	return float64(int64(q|min(remainder, 1))) * scale
}

// lowerCase is the bit that makes an ASCII letter lower case.
const lowerCase = 0x20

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
