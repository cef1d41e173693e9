package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// publish refreshes the page and the chart in the docs from all that the record
// holds. A table that it lacks is kept, unless that comes from another CPU.
func publish(docs string, rec *record) error {
	path := filepath.Join(docs, "performance.md")
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page, bars := string(old), headlineBars(rec)
	sameCPU := strings.Contains(page, rec.CPU)
	// A run of a few suites must not take rows out of what sums up all of them.
	keepSummaries := sameCPU && (len(bars) < len(headlines) || len(rec.Suites["sweep"]) == 0)
	for _, s := range append(rec.sections(suites()), section{name: "summary", text: summaryTable(bars)}) {
		if s.printOnly || sameCPU && s.text == "" || keepSummaries && (s.name == "summary" || s.name == "losses") {
			continue
		}
		s.text = cmp.Or(s.text, "Not measured on this CPU.\n")
		if page, err = replaceSection(page, s); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil || keepSummaries {
		return err
	}
	return os.WriteFile(filepath.Join(docs, "img", "speed.svg"), []byte(chart(bars)), 0o666)
}

// replaceSection replaces what stands between <!-- NAME --> and <!-- end -->.
func replaceSection(page string, s section) (string, error) {
	opening, closing := "<!-- "+s.name+" -->", "<!-- end -->"
	before, rest, _ := strings.Cut(page, opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return "", fmt.Errorf("no %s with %s after it", opening, closing)
	}
	return before + opening + "\n\n" + s.text + "\n" + closing + after, nil
}
