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

var powersOfTen = [maxDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// parseNumber reads a cell with a decimal point and with a decimal comma.
// Values are correctly rounded, and infinite if too large.
func parseNumber(cell []byte) reading {
	sign, body := cutSign(cell)
	whole, mantissa := scanDigits(body, 0, 0)
	end, decimals, w := whole, 0, bothWays
	if end < len(body) && (body[end] == '.' || body[end] == ',') {
		end, mantissa = scanDigits(body, whole+1, mantissa)
		decimals, w = end-whole-1, decimalPoint
		if body[whole] == ',' {
			w = decimalComma
		}
	}
	switch {
	case whole+decimals == 0, w == decimalComma && decimals == 0:
		return reading{}
	case end < len(body) && body[end]|lowerCase != 'e':
		point, pointOK := parseGrouped(body, '.', ",")
		comma, commaOK := parseGrouped(body, ',', ".")
		return either(sign*point, pointOK, sign*comma, commaOK)
	case end < len(body) || whole+decimals > maxDigits:
		if w == decimalComma {
			body = append(append(append(make([]byte, 0, 32), body[:whole]...), '.'), body[whole+1:]...)
		}
		if !isExponent(body[end:]) {
			return reading{}
		}
		return oneValue(w, sign*parseDecimal(body))
	}
	v := sign * quotient(mantissa, powersOfTen[decimals])
	switch {
	case decimals != 3 || !isLeadingGroup(body[:whole]):
		return oneValue(w, v)
	case w == decimalPoint:
		return reading{bothWays, v, sign * float64(mantissa)}
	}
	return reading{bothWays, sign * float64(mantissa), v}
}

// quotient returns n/d correctly rounded, which spares most numbers a second
// pass through strconv.
func quotient(n, d uint64) float64 {
	if n|d < 1<<53 || n == 0 {
		return float64(n) / float64(d) // both are exact
	}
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
	const minus = "−"
	switch {
	case len(cell) == 0:
	case cell[0] == '-':
		return -1, cell[1:]
	case cell[0] == '+':
		return 1, cell[1:]
	case len(cell) >= len(minus) && string(cell[:len(minus)]) == minus:
		return -1, cell[len(minus):]
	}
	return 1, cell
}

// scanDigits appends the digits from text[i] on to n, which may wrap around.
func scanDigits(text []byte, i int, n uint64) (end int, value uint64) {
	for ; i < len(text) && isDigit(text[i]); i++ {
		n = 10*n + uint64(text[i]-'0')
	}
	return i, n
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// isExponent reports whether text is empty or like e-07.
func isExponent(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	start := 1
	if len(text) > 1 && (text[1] == '-' || text[1] == '+') {
		start++
	}
	end, _ := scanDigits(text, start, 0)
	return text[0]|lowerCase == 'e' && start < end && end == len(text)
}

// parseDecimal converts text that is known to be well formed.
func parseDecimal(text []byte) float64 {
	v, _ := strconv.ParseFloat(string(text), 64) // out of range, v is infinite
	return v
}

// isLeadingGroup reports whether a thousands mark may follow these digits.
func isLeadingGroup(digits []byte) bool {
	return 1 <= len(digits) && len(digits) <= 3 && digits[0] != '0'
}

// parseGrouped reads an unsigned number with its thousands in threes, set off
// by the given mark or by one that suits either decimal mark.
func parseGrouped(text []byte, decimal byte, thousands string) (v float64, ok bool) {
	n, _ := scanDigits(text, 0, 0)
	if !isLeadingGroup(text[:n]) {
		return 0, false
	}
	plain := append(make([]byte, 0, 32), text[:n]...)
	text = text[n:]
	for _, mark := range [...]string{thousands, " ", "\u00a0", "\u202f", "\u2009", "\xa0", "'", "’"} {
		for bytes.HasPrefix(text, []byte(mark)) {
			if n, _ = scanDigits(text, len(mark), 0); n != len(mark)+3 {
				return 0, false
			}
			plain, text, ok = append(plain, text[len(mark):n]...), text[n:], true
		}
		if ok {
			break
		}
	}
	if len(text) > 1 && text[0] == decimal {
		n, _ = scanDigits(text, 1, 0)
		plain, text = append(append(plain, '.'), text[1:n]...), text[n:]
	}
	if !ok || len(text) > 0 {
		return 0, false
	}
	return parseDecimal(plain), true
}
