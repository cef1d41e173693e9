package optimize

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/internal/lbfgs"
)

const (
	mostLeaders = 256 // rows among which the best mean is sought

	// So many random points are scored, over the whole space and near the best
	// few rows. The best few of each kind are the starts of a climb.
	wideCandidates, wideStarts = 256, 3
	nearCandidates, nearStarts = 128, 2
	nearLeaders                = 4

	// A climb ends when a step raises the expected improvement by less than this share.
	climbTolerance = 0.01
)

// A search chooses the next trials from a model. Its points are inputs of that model.
type search struct {
	acquisition
	space   space
	rng     *rand.Rand
	leaders [][]float64 // the best rows first, each moved into the space
	taken   [][]float64 // points to choose only if no other is found
}

// A candidate is a point and its acquisition.
type candidate struct {
	x     []float64
	value float64
}

func newSearch(ctx context.Context, model *gp.Model, within space, sign float64, rng *rand.Rand) (s *search, err error) {
	s = &search{space: within, rng: rng}
	data := model.Data()
	rows := make([]int, len(data.Y))
	for i := range rows {
		rows[i] = i
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(sign*data.Y[b], sign*data.Y[a]) })
	for _, row := range rows[:min(len(rows), mostLeaders)] {
		s.leaders = append(s.leaders, within.apply(Param.snap, data.X.Row(row)))
	}
	if len(rows) == 0 {
		s.leaders = within.latinHypercube(1, rng)
	}
	s.members, err = newMembers(ctx, model, s.leaders, sign)
	return s, err
}

// reserve keeps later trials away from one that is pending, or has failed.
func (s *search) reserve(x []float64, failed bool) error {
	s.taken = append(s.taken, x)
	for i := range s.members {
		if err := s.members[i].assume(x, failed); err != nil {
			return err
		}
	}
	return nil
}

// next returns the point that is most worth a trial.
func (s *search) next(ctx context.Context) ([]float64, error) {
	near := make([][]float64, nearCandidates)
	for i := range near {
		step := 0.3 * math.Pow(0.01, s.rng.Float64())
		near[i] = s.space.near(s.leaders[i%min(len(s.leaders), nearLeaders)], step, s.rng)
	}
	wide, wideErr := s.best(s.space.latinHypercube(wideCandidates, s.rng), wideStarts)
	near, nearErr := s.best(near, nearStarts)
	if err := cmp.Or(wideErr, nearErr); err != nil {
		return nil, err
	}
	// The starts stay in the running, since every climb may end on a point that is taken.
	finalists := slices.Concat(wide, near)
	for _, start := range finalists {
		top, err := s.climb(ctx, start, true)
		if err != nil {
			return nil, err
		}
		finalists = append(finalists, top)
	}
	winner, err := s.best(finalists, 1)
	if err != nil {
		return nil, err
	}
	// Rounding may have missed the best integers, and a climb changes no choice.
	if winner, err = s.best(append(winner, s.space.neighbours(winner[0])...), 1); err != nil {
		return nil, err
	}
	top, err := s.climb(ctx, winner[0], false)
	if err != nil || contains(s.taken, top) {
		return winner[0], err
	}
	return top, nil
}

// best returns up to count of the points, by falling acquisition. Those that are
// taken come last.
func (s *search) best(points [][]float64, count int) ([][]float64, error) {
	values, err := s.values(points)
	if err != nil {
		return nil, err
	}
	ranked := make([]candidate, len(points))
	for i, x := range points {
		ranked[i] = candidate{x, values[i]}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.value, a.value) })
	var free, taken [][]float64
	for i := 0; i < len(ranked) && len(free) < count; i++ {
		if x := ranked[i].x; contains(s.taken, x) {
			taken = append(taken, x)
		} else {
			free = append(free, x)
		}
	}
	return append(free, taken...)[:min(count, len(points))], nil
}

// climb follows the gradient of the acquisition from start, and returns the point of
// the space nearest to the top. Choices stay as they are. So do integers, unless
// they are relaxed to real numbers.
func (s *search) climb(ctx context.Context, start []float64, relaxed bool) ([]float64, error) {
	// The climb moves in tenths of each range, from 0 at the start.
	n := len(start)
	unit, x := make([]float64, n), make([]float64, n)
	problem := lbfgs.Problem{Lo: make([]float64, n), Hi: make([]float64, n)}
	for j, p := range s.space {
		if p.Choices == 0 && (relaxed || !p.Integer) && p.width() > 0 {
			// The margin lets rounding reach each end; snap takes it back.
			const margin = 1 + 1e-12
			unit[j] = p.width() / 10
			problem.Lo[j], problem.Hi[j] = margin*(p.input(p.Lo)-start[j])/unit[j], margin*(p.input(p.Hi)-start[j])/unit[j]
		}
	}
	place := func(moves []float64) []float64 {
		for j, move := range moves {
			x[j] = start[j] + unit[j]*move
		}
		return x
	}
	problem.Func = func(grad, moves []float64) (float64, error) {
		value, err := s.eval(grad, place(moves))
		for j := range grad {
			grad[j] *= unit[j]
		}
		return value, cmp.Or(err, ctx.Err())
	}
	moves, _, err := maximize(problem, make([]float64, n), climbTolerance)
	if err != nil {
		return nil, err
	}
	return s.space.apply(Param.snap, place(moves)), nil
}

// maximize returns a peak of the problem's function near start, and its height.
func maximize(p lbfgs.Problem, start []float64, tolerance float64) ([]float64, float64, error) {
	const mostSteps = 60
	height := p.Func
	p.Func = func(grad, x []float64) (float64, error) {
		value, err := height(grad, x)
		for i := range grad {
			grad[i] = -grad[i]
		}
		return -value, err
	}
	descent, err := lbfgs.Start(&p, start)
	for step := 0; err == nil && step < mostSteps && !descent.Done(tolerance); step++ {
		err = descent.Step(tolerance)
	}
	if err != nil {
		return nil, 0, err
	}
	return descent.X(), -descent.Value(), nil
}
