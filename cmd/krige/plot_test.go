package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestPlotFollowsColumnsAndGrid(t *testing.T) {
	table := "east,north,band,v\n"
	for i := range 12 {
		table += fmt.Sprintf("%d,%d,%s,%d\n", i, i%3, []string{"<g>", "r"}[i%2], i*i%7)
	}
	inFolder(t, map[string]string{"d.csv": table})
	mustRun(t, "fit", "d.csv", "--x", "east,north", "--y", "v", "--category", "band",
		"--kernel", "se(variance=4, length=2)", "--noise-var", "1", "--save", "m")
	for flags, want := range map[string]string{
		"":                                   "band = &lt;g&gt;",
		"--grid 0:9:5 --grid 0:2:5 --grid r": "band = r",
		"--grid 0:9:5 --grid 1 --draws 1":    "north = 1",
		"--variogram":                        "semivariance of v",
	} {
		wantText(t, mustRun(t, strings.Fields("plot m - "+flags)...), want)
	}
}
