package main

import (
	"context"
	"flag"
	"math/rand/v2"
	"strconv"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// A draw is made at all its points at once, so it cannot be streamed.
const (
	maxDraws        = 1_000_000
	maxSampleValues = 50_000_000 // points × (inputs + draws)
)

func sampleCommand() command {
	return command{
		name:    "sample",
		usage:   "MODEL (POINTS | --grid LO:HI:N) [flags]",
		summary: "write random curves that agree with a saved model",
		details: `The output is CSV with a row for each point: its inputs, then a column for each
draw. Draws are of the function, without noise.`,
		example: "krige sample star.model --grid 55000:56000:201 --count 5 --seed 7",
		minArgs: 1,
		maxArgs: 2,
		setup: func(flags *flag.FlagSet) action {
			s := sampleFlags{count: 1}
			s.declare(flags)
			intVar(flags, &s.count, "count", 1, maxDraws, "make `K` draws (default 1)")
			intVar(flags, &s.neighbours, "neighbours", 1, maxNeighbours, "approximate at many points: draw each given its `M`\nnearest; 30 is usual")
			seedVar(flags, &s.seed)
			return s.run
		},
	}
}

type sampleFlags struct {
	queryFlags
	count, neighbours int
	seed              uint64
}

func (s *sampleFlags) run(ctx context.Context, env *env, args []string) error {
	m, at, err := s.load(ctx, env, args)
	if err != nil {
		return err
	}
	if int64(at.size())*int64(len(m.x)+s.count) > maxSampleValues {
		return usagef("%s at %s pass the limit of %d numbers in all; ask for fewer, or run again with another --seed",
			phrase.Plural(s.count, "draw"), phrase.Plural(at.size(), "point"), maxSampleValues)
	}
	env.progress.setf("drawing")
	if s.neighbours > 0 {
		if m.Model, err = m.Approximate(ctx, s.neighbours); err != nil {
			return err
		}
	}
	// The header comes first, so that what it leaves behind is collected before the draws fill the memory.
	names := make([]string, s.count)
	for i := range names {
		names[i] = "draw" + strconv.Itoa(i+1)
	}
	header := m.header(nil, names)
	x := at.slice(0, at.size())
	known := complete(x)
	draws := linalg.NewMatrix(known.Rows, s.count)
	if err := m.Sample(draws, known, rand.New(rand.NewPCG(s.seed, 0))); err != nil {
		return atPoint(err, at, 0, at.size())
	}
	m.noteApproximation(env)
	return m.writeTable(ctx, env.stdout, header, x, draws)
}
