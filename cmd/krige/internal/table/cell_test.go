package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]reading{
		"12":           {bothWays, 12, 12},
		"1e3":          {bothWays, 1000, 1000},
		"-1.234":       {bothWays, -1.234, -1234},
		"123,456":      {bothWays, 123456, 123.456},
		"1 234":        {bothWays, 1234, 1234},
		"0.234":        oneValue(decimalPoint, 0.234),
		"1234.567":     oneValue(decimalPoint, 1234.567),
		"1.234e0":      oneValue(decimalPoint, 1.234),
		"1,234,567":    oneValue(decimalPoint, 1234567),
		"1'234.5":      oneValue(decimalPoint, 1234.5),
		"−1.234.567,5": oneValue(decimalComma, -1234567.5),
		"1\xa0234,567": oneValue(decimalComma, 1234.567),
		",5E-1":        oneValue(decimalComma, 0.05),
	} {
		if got := parseNumber([]byte(text)); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	for _, text := range strings.Split("|-|.|1,|e3|1e|1e+|1e3x|--1|1-|1 2|1,23,456|1,2345.6|0,123.4|1,234 567.8|1.2.3|0x10|1_000|inf|5%", "|") {
		if got := parseNumber([]byte(text)); got.ways != 0 {
			t.Errorf("%q: got %v, want no number", text, got)
		}
	}
}

// checkAgainstStrconv compares bits where text is a number with no thousands mark.
func checkAgainstStrconv(t *testing.T, text string) {
	t.Helper()
	want, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(text, "0123456789+-.eE") != "" {
		return
	}
	if got := parseNumber([]byte(text)); got.ways&decimalPoint == 0 || math.Float64bits(got.first) != math.Float64bits(want) {
		t.Errorf("%q: got %v, want %v", text, got, want)
	}
}

func TestNumbersMatchStrconv(t *testing.T) {
	for _, text := range []string{
		"-0", "-0.0", ".0000000000000000000", ".0000000000000000001", "9999999999999999999", "18446744073709551616",
		"9007199254740993", "9007199254740995", "9007199254740993.001", "4503599627370496.5", "4503599627370497.5", "5e-324", "1e-999",
		"0.0e-25", "1.5e3", "1.5E+03", "1.0e23", "9.223372036854775807e18", "1.0e-9223372036854775808", "1.0e99999999999999999999",
	} {
		checkAgainstStrconv(t, text)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		digits := strconv.FormatUint(rng.Uint64()>>rng.IntN(20), 10)
		point := rng.IntN(len(digits) + 1)
		checkAgainstStrconv(t, digits[:point]+"."+digits[point:])
		checkAgainstStrconv(t, fmt.Sprintf("-%s.%se%+03d", digits[:point], digits[point:], rng.IntN(60)-30))

		// Halfway between two floats, and a digit to either side, rounding is hardest.
		halfway, decimals := (1<<53+rng.Uint64N(1<<53))|1, rng.IntN(5)
		digits = strconv.FormatUint(halfway*[]uint64{1, 5, 25, 125, 625}[decimals]+rng.Uint64N(3)-1, 10)
		checkAgainstStrconv(t, digits[:len(digits)-decimals]+"."+digits[len(digits)-decimals:])
	}
}

func TestParseValue(t *testing.T) {
	const day = 18225 // 2019-11-25
	for text, want := range map[string]float64{
		"2019-11-25": day, "2019-11": day - 24, "25.11.2019": day, "1.11.2019": day - 24, "25-Nov-2019": day, "25-NOVEMBER-2019": day,
		"25/11/2019": day, "11/25/2019": day, "2019/11/25": day, "2019-11-25Z": day, "1969-12-31": -1, "2000-02-29": 11016,
		"2019-11-25T06:00":           day + 0.25,
		"2019-11-25 24:00:00":        day + 1,
		"11/25/2019 6:00 PM":         day + 0.75,
		"11/25/2019 12:00 am":        day,
		"25.11.2019 12:00 UTC":       day + 0.5,
		"2019-11-25T03:00:00+06:00":  day - 0.125,
		"2019-11-25 22:30 -0130":     day + 1,
		"2019-11-25 07:00:00+01":     day + 0.25,
		"2019-11-25 07:00 GMT+1":     day + 0.25,
		"2019-11-25T00:00:42.1875Z":  day + 1.0/2048,
		"2019-11-25T12:00:00.000000": day + 0.5,
	} {
		if got, date, err := ParseValue(text, ""); got != want || !date || err != nil {
			t.Errorf("%q: got %v, %v, %v, want the date %v", text, got, date, err, want)
		}
	}
	if got, date, err := ParseValue("-1.500", ""); got != -1.5 || date || err != nil {
		t.Errorf("-1.500: got %v, %v, %v", got, date, err)
	}
	for _, text := range []string{
		"", "inf", "nan", "1,5", "01/02/2020", "2019-13", "2019-1", "1900-02-29", "2019-04-31", "2019-11-00", "25/11/19", "25/11-2019", "25-Nox-2019",
		"2019-11-25T", "2019-11-25 12", "2019-11-25 24:01", "2019-11-25 12:60", "2019-11-25 13:00 PM", "2019-11-25 12:00 CET",
		"2019-11-25 12:00 -10", "2019-11-25 -1000", "2019-11-25T12:00:00.", "2019-11-25T12:00+25:00",
	} {
		if got, _, err := ParseValue(text, ""); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}
