package learn

import (
	"math"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/order"
)

const (
	// A subset for exploring has at most so many rows for each parameter, and
	// at effort 1 an evaluation on it costs at most so many flops.
	rowsPerAxis, subsetFlops = 500, 1e9
	// saving is how much cheaper a subset must be than the next.
	saving = 5
	// probeRows is the size of a subset that only serves to ask for its cost.
	probeRows = 400
)

// subsetSizes returns the numbers of rows to work on in turn, the last being all.
func (s *search) subsetSizes(all Objective) ([]int, error) {
	rows := s.problem.X.Rows
	sizes := []int{rows}
	if s.problem.Resume != nil || rows < 3*probeRows {
		return sizes, nil
	}
	probe, err := s.problem.Objective(s.subset(probeRows))
	if err != nil {
		return sizes, s.ctx.Err()
	}
	// The cost grows as a power of the rows: about 3 if dense, 1 for a series.
	power := max(math.Log(all.Flops()/probe.Flops())/math.Log(float64(rows)/probeRows), 1)
	effort := max(s.problem.Effort, 1)
	affordable := probeRows * math.Exp(math.Log(max(subsetFlops*effort/probe.Flops(), 1))/power)
	least := min(rowsPerAxis*effort*float64(len(s.space.axes)), affordable)
	growth := math.Log(float64(rows) / least)
	savings := power * growth / math.Log(saving)
	if !(savings >= 1) {
		return sizes, nil
	}
	steps := math.Ceil(savings / 2)
	sizes = make([]int, int(steps)+1)
	for step := range sizes {
		sizes[step] = int(least * math.Exp(growth*float64(step)/steps))
	}
	sizes[int(steps)] = rows
	return sizes, nil
}

// subset returns about size rows, in order. Rows drawn at random would show the
// long scales but lie too far apart for the short ones, so with few inputs most
// are instead the nearest to a few centres.
func (s *search) subset(size int) []int {
	x, random := s.problem.X, rand.New(rand.NewPCG(1, 2))
	chosen := make([]bool, x.Rows)
	left := size
	if x.Cols <= fewInputs {
		const centres = 6
		distances := make([]float64, x.Rows)
		for c := 0; c < centres && s.ctx.Err() == nil; c++ { // if it ends, so will the next evaluation
			centre := x.Row(int((float64(c) + random.Float64()) / centres * float64(x.Rows)))
			for i := range distances {
				distances[i] = s.data.distance(x.Row(i), centre)
			}
			for _, i := range nearest(distances, size/(centres+2)) {
				if !chosen[i] {
					chosen[i] = true
					left--
				}
			}
		}
	}
	rows := make([]int, 0, size)
	unseen := x.Rows - (size - left)
	for i, near := range chosen {
		if !near {
			if near = random.IntN(unseen) < left; near {
				left--
			}
			unseen--
		}
		if near {
			rows = append(rows, i)
		}
	}
	return rows
}

// nearest returns the places of the count smallest distances, of equal ones the
// first. It selects among the few under an estimate of the greatest.
func nearest(distances []float64, count int) []int {
	var near []float64
	for share := 2 * float64(count) / float64(len(distances)); len(near) < count; share *= 2 {
		limit := math.Inf(1)
		if share < 1 {
			limit = quantile(distances, share)
		}
		near = near[:0]
		for _, d := range distances {
			if d <= limit {
				near = append(near, d)
			}
		}
	}
	order.Select(near, count-1)
	limit, ties := near[count-1], 0
	for _, d := range near[:count] {
		if d == limit {
			ties++
		}
	}
	places := make([]int, 0, count)
	for i, d := range distances {
		if d == limit {
			ties--
		}
		if d < limit || d == limit && ties >= 0 {
			places = append(places, i)
		}
	}
	return places
}

// distance returns the greatest difference of two rows in any input, in spans.
func (s *survey) distance(a, b []float64) (most float64) {
	for input, in := range s.inputs {
		if in.span > 0 {
			most = max(most, math.Abs(a[input]-b[input])/in.span)
		}
	}
	return most
}
