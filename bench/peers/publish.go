package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// publish refreshes the page and the chart in the docs from all that the record holds.
func publish(docs string, rec *record) error {
	path := filepath.Join(docs, "performance.md")
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page := string(old)
	// A run of a few suites must not take rows out of the summary and the chart.
	sections, bars := rec.sections(suites()), headlineBars(rec)
	whole := len(bars) == len(headlines)
	if whole {
		sections = append(sections, section{"summary", summaryTable(bars)})
	}
	for _, s := range sections {
		if page, err = replaceSection(page, s); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil || !whole {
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
