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

// markdown returns a table without the columns that are empty, or nothing if
// there are no items.
func markdown[T any](items []T, columns ...column[T]) string {
	if len(items) == 0 {
		return ""
	}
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
	workColumn  = column[result]{"Work", func(r result) string { return r.label() }}
	timeColumn  = column[result]{"krige", func(r result) string { return bench.FormatSeconds(r.Krige.Seconds) }}
	ratioColumn = column[result]{"Ratio", func(r result) string { return formatRatio(r.ratio()) }}
	peakColumn  = column[result]{"Peak memory", func(r result) string { return formatMemory(r.Krige.Memory) }}

	peerColumn = column[result]{"Fastest peer", func(r result) string {
		if len(r.Peers) == 0 {
			return ""
		}
		return r.fastest().Name + ", " + bench.FormatSeconds(r.fastest().Seconds)
	}}
	shareColumn = column[result]{"Share of the limit", func(r result) string {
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
	return fmt.Sprintf("%.0f%%", math.Floor(100*share))
}

func formatMemory(bytes float64) string {
	if bytes == 0 {
		return ""
	}
	return bench.FormatFigure(bytes/1e6) + " MB"
}

// columnFor returns the column of one peer's times and ratios.
func columnFor(p peer) column[result] {
	return column[result]{p.name, func(r result) string {
		for _, t := range r.Peers {
			if t.Name == p.name {
				return bench.FormatSeconds(t.Seconds) + " (" + formatRatio(t.Seconds/r.Krige.Seconds) + ")"
			}
		}
		return ""
	}}
}

// algebraTable shows both peers, since a Go program can choose only gonum without cgo.
func algebraTable(results []result) string {
	return markdown(results, workColumn, timeColumn, columnFor(openBLAS), columnFor(gonum), shareColumn)
}

func shareTable(results []result) string {
	return markdown(results, workColumn, timeColumn, peerColumn, ratioColumn, shareColumn)
}

func ratioTable(results []result) string {
	return markdown(results, workColumn, timeColumn, peerColumn, ratioColumn, leadColumn)
}

func threadTable(results []result) string {
	return markdown(results, workColumn,
		column[result]{"One thread", func(r result) string { return bench.FormatSeconds(r.fastest().Seconds) }},
		column[result]{"Two threads", timeColumn.cell}, ratioColumn)
}

func growthTable(results []result) string {
	return markdown(results, workColumn, timeColumn,
		column[result]{"Growth of time", func(r result) string { return formatRatio(1 / r.ratio()) }},
		peakColumn,
		column[result]{"Growth of memory", func(r result) string { return formatRatio(r.Krige.Memory / max(r.fastest().Memory, 1)) }})
}

func neighbourTable(results []result) string {
	return markdown(results, workColumn, timeColumn, peakColumn, column[result]{"Beside", peerColumn.cell})
}

func memoryTable(results []result) string {
	return markdown(results, workColumn, timeColumn, shareColumn, peakColumn)
}

// sweepTable lists every row, from the lowest ratio up, and then those without a peer.
func sweepTable(results []result) string {
	alone := where(results, func(r result) bool { return len(r.Peers) == 0 })
	compared := where(results, func(r result) bool { return len(r.Peers) > 0 })
	return shareTable(append(sortedBy(compared, result.ratio), sortedBy(alone, result.share)...))
}

// lossTable sums up the results beside other libraries, and lists all that one wins.
func lossTable(results []result) string {
	compared := sortedBy(where(results, func(r result) bool { return r.hasRivals() && len(r.Peers) > 0 }), result.ratio)
	if len(compared) == 0 {
		return ""
	}
	lost := where(compared, func(r result) bool { return r.ratio() < 1 })
	text := fmt.Sprintf("Over %s with a peer, the median ratio is %s and the geometric mean %s. A peer wins %d of them.\n",
		count(len(compared), "row"), formatRatio(compared[(len(compared)-1)/2].ratio()), formatRatio(geometricMean(compared)), len(lost))
	if len(lost) == 0 {
		return text
	}
	return text + "\n" + markdown(lost, workColumn, timeColumn, peerColumn, ratioColumn)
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
	line := fmt.Sprintf("%-58s %9s %8s %14s ", r.name(), timeColumn.cell(r), ratioColumn.cell(r), shareColumn.cell(r))
	for _, t := range r.Peers {
		line += fmt.Sprintf(" %s %s", t.Name, bench.FormatSeconds(t.Seconds))
	}
	return strings.TrimSpace(line)
}
