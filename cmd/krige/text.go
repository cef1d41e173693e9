package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/linalg/phrase"
)

// shortName names a column after a value, where the full name would be in the way.
func shortName(c table.Column) string { return phrase.Abridge(c.String(), 24) }

func shortLabel(label string) string { return phrase.Abridge(phrase.Name(label), 24) }

// mostListed is how many things a message names one by one.
const mostListed = 20

// listLabels names the first few labels.
func listLabels(labels []string) string {
	var names []string
	for _, label := range labels[:min(len(labels), mostListed)] {
		names = append(names, shortLabel(label))
	}
	if len(labels) > mostListed {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// listLines names ascending lines, as in "lines 3, 7-9", in at most so many runs.
func listLines(lines []int32, most int) string {
	if len(lines) == 1 {
		return fmt.Sprint("line ", lines[0])
	}
	var runs []string
	for len(lines) > 0 && len(runs) < most {
		n := 1
		for n < len(lines) && lines[n] == lines[n-1]+1 {
			n++
		}
		run := fmt.Sprint(lines[0])
		if n > 1 {
			run += fmt.Sprint("-", lines[n-1])
		}
		runs, lines = append(runs, run), lines[n:]
	}
	text := "lines " + strings.Join(runs, ", ")
	if len(lines) > 0 {
		text += fmt.Sprintf(" and %d more", len(lines))
	}
	return text
}

// wrap breaks text at spaces into lines of at most so many characters, where
// its words allow. With too little room it leaves the text whole.
func wrap(text string, room int) (lines []string) {
	const leastRoom = 16
	line := ""
	for word := range strings.SplitAfterSeq(text, " ") {
		if room >= leastRoom && line != "" && utf8.RuneCountInString(line+strings.TrimSpace(word)) > room {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line += word
	}
	return append(lines, line)
}

// rounded gives v to so many digits, without an exponent where that is short.
func rounded(v float64, digits int) string {
	text := strconv.FormatFloat(v, 'g', digits, 64)
	if size := math.Abs(v); 1 <= size && size < 1e7 {
		v, _ = strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return text
}
