package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/krige/krige/bench"
)

// A column is a title, and what each item shows under it.
type column[T any] struct {
	title string
	cell  func(T) string
}

// markdown returns a table, without the columns that are empty.
func markdown[T any](items []T, columns ...column[T]) string {
	lines := slices.Repeat([]string{"|"}, len(items)+2)
	for _, c := range columns {
		if !slices.ContainsFunc(items, func(item T) bool { return c.cell(item) != "" }) {
			continue
		}
		lines[0] += " " + c.title + " |"
		lines[1] += "---|"
		for i, item := range items {
			lines[i+2] += " " + c.cell(item) + " |"
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

var (
	workColumn   = column[result]{"Work", func(r result) string { return "`" + r.name() + "`" }}
	timeColumn   = column[result]{"krige", func(r result) string { return bench.FormatSeconds(r.Krige.Seconds) }}
	ratioColumn  = column[result]{"Ratio", func(r result) string { return formatRatio(r.ratio()) }}
	peakColumn   = column[result]{"Peak memory", func(r result) string { return formatMemory(r.Krige.Memory) }}
	floorColumn  = column[result]{"Floor", func(r result) string { return verdict(r.floor, r) }}
	targetColumn = column[result]{"Target", func(r result) string { return verdict(r.target, r) }}

	peerColumn = column[result]{"Fastest peer", func(r result) string {
		if len(r.Peers) == 0 {
			return ""
		}
		return r.fastest().Name + ", " + bench.FormatSeconds(r.fastest().Seconds)
	}}
	shareColumn = column[result]{"Share", func(r result) string {
		switch {
		case r.share() == 0:
			return ""
		case r.CopySeconds > r.FlopSeconds:
			return formatShare(r.share()) + " of a copy"
		}
		return formatShare(r.share())
	}}
	leadColumn = column[result]{"Lead", func(r result) string {
		if r.Op != bench.Learn || len(r.Peers) == 0 {
			return ""
		}
		return fmt.Sprintf("%+.1f", math.Round(10*r.fastest().Lead)/10+0) // adding 0 turns −0 into 0
	}}
)

func formatRatio(ratio float64) string {
	if ratio == 0 {
		return ""
	}
	return bench.FormatFigure(ratio) + "×"
}

func formatShare(share float64) string {
	if share < 0.01 {
		return fmt.Sprintf("%.2f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", math.Floor(100*share)) // lest a share show a goal that it misses
}

func formatMemory(bytes float64) string {
	if bytes == 0 {
		return ""
	}
	return bench.FormatFigure(bytes/1e6) + " MB"
}

func verdict(g goal, r result) string {
	switch {
	case g.holds == nil:
		return ""
	case g.holds(r):
		return g.text + ": yes"
	}
	return g.text + ": **no**"
}

func comparisonTable(results []result) string {
	return markdown(results, workColumn, timeColumn, peerColumn, ratioColumn, shareColumn, leadColumn, floorColumn, targetColumn)
}

// ratioTable is for work that neither bound comes near.
func ratioTable(results []result) string {
	return markdown(results, workColumn, timeColumn, peerColumn, ratioColumn, floorColumn, targetColumn)
}

func growthTable(results []result) string {
	return markdown(results, workColumn, timeColumn,
		column[result]{"Growth of time", func(r result) string { return formatRatio(1 / r.ratio()) }},
		peakColumn,
		column[result]{"Growth of memory", func(r result) string { return formatRatio(r.Krige.Memory / max(r.fastest().Memory, 1)) }},
		floorColumn)
}

func memoryTable(results []result) string {
	return markdown(results, workColumn, timeColumn, shareColumn, peakColumn,
		column[result]{"Numbers held", func(r result) string { return fmt.Sprintf("%.3f n²", r.numbersHeld()) }},
		floorColumn, targetColumn)
}

// wideTable sums up a sweep, and lists its worst rows.
func wideTable(results []result) string {
	text := fmt.Sprintf("Rows: %d, of which %d miss the target of 2× or 80%%.\n",
		len(results), len(where(results, func(r result) bool { return r.target.missedBy(r) })))

	if compared := where(results, func(r result) bool { return len(r.Peers) > 0 }); len(compared) > 0 {
		text += fmt.Sprintf("Rows with a peer: %d, of which %d are over 5%% behind it.\n",
			len(compared), len(where(compared, func(r result) bool { return r.floor.missedBy(r) })))
		compared = sortedBy(compared, result.ratio)
		text += fmt.Sprintf("The geometric mean of their ratios is **%s**, and the median %s.\n",
			formatRatio(geometricMean(compared)), formatRatio(compared[(len(compared)-1)/2].ratio()))
		text += "\nThe lowest ratios:\n\n" + markdown(compared[:min(12, len(compared))], workColumn, timeColumn, peerColumn, ratioColumn, shareColumn)
	}

	// A share says little where the call itself outweighs the work.
	for _, part := range []struct {
		title  string
		series bool
		from   int
	}{{"dense rows", false, 1000}, {"series", true, 1e6}} {
		alone := where(results, func(r result) bool {
			return len(r.Peers) == 0 && r.share() > 0 && r.Series == part.series && r.N >= part.from
		})
		if len(alone) > 0 {
			text += fmt.Sprintf("\nThe lowest shares among %s without a peer, from n = %d:\n\n", part.title, part.from) +
				markdown(sortedBy(alone, result.share)[:min(6, len(alone))], workColumn, timeColumn, shareColumn)
		}
	}
	return text
}

func where(results []result, holds func(result) bool) []result {
	return slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !holds(r) })
}

func sortedBy(results []result, key func(result) float64) []result {
	return slices.SortedStableFunc(slices.Values(results), func(a, b result) int { return cmp.Compare(key(a), key(b)) })
}

func geometricMean(results []result) float64 {
	var sum float64
	for _, r := range results {
		sum += math.Log(r.ratio())
	}
	return math.Exp(sum / float64(len(results)))
}

// line returns a result in brief, to show progress.
func (r result) line() string {
	line := fmt.Sprintf("%-58s %9s %8s  %-24s %s", r.name(), timeColumn.cell(r), ratioColumn.cell(r), peerColumn.cell(r), shareColumn.cell(r))
	switch {
	case r.floor.missedBy(r):
		return line + "  misses the floor"
	case r.target.missedBy(r):
		return line + "  misses the target"
	}
	return strings.TrimSpace(line)
}
