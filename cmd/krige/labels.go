package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/linalg/phrase"
)

// labelWarnings doubts those levels of the inputs that may be slips: another spelling of an
// earlier level, or a mark for a missing value. It passes over the levels of a model's
// known inputs, which may be nil.
func labelWarnings(inputs, known []table.Column) (warnings []string) {
	for j, input := range inputs {
		var twins []string
		spellings := map[string]string{} // the first of each
		for level, label := range input.Levels {
			key := plainLabel(label)
			first, seen := spellings[key]
			if !seen {
				spellings[key] = label
			}
			switch {
			case known != nil && level < len(known[j].Levels):
			case seen:
				twins = append(twins, phrase.Quote(first)+" and "+phrase.Quote(label))
			case slices.Contains([]string{"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null"}, key):
				warnings = append(warnings, fmt.Sprintf("%s: %s is taken as a level; if it marks a missing value, pass it to --missing",
					shortName(input), phrase.Quote(label)))
			}
		}
		if len(twins) > mostListed {
			twins = append(twins[:mostListed], "…")
		}
		if twins != nil {
			warnings = append(warnings, fmt.Sprintf("%s: labels that differ only in case, dots or spaces are taken as separate levels: %s",
				shortName(input), strings.Join(twins, "; ")))
		}
	}
	return warnings
}

// plainLabel returns a label in lower case, with single spaces between its words and no
// dots around it. A dot before a digit stays, since .5 is not 5.
func plainLabel(label string) string {
	label = strings.TrimRight(strings.Join(strings.Fields(phrase.ValidUTF8(label)), " "), ". ")
	if rest := strings.TrimLeft(label, ". "); strings.IndexFunc(rest, unicode.IsDigit) != 0 {
		label = rest
	}
	return strings.ToLower(label)
}
