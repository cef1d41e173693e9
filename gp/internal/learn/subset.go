package learn

import (
	"math"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/kernels/eval"
)

const (
	// A subset for exploring has at most so many rows for each learned value, and
	// at effort 1 an evaluation on it costs at most so many flops.
	rowsPerValue, subsetFlops = 500, 1e9
	// fieldRows is the first subset of a large field, at effort 1.
	fieldRows = 10_000
	// saving is how much cheaper a subset must be than the next.
	saving = 5
	// probeRows is the size of a subset that only serves to ask for its cost.
	probeRows = 400
)

// subsetSizes returns the numbers of rows to work on in turn, the last being all.
// It also finds out whether the problem is a large field.
func (s *search) subsetSizes(all Objective) ([]int, error) {
	rows := s.data.x.Rows
	sizes := []int{rows}
	if rows < 3*probeRows {
		return sizes, nil
	}
	probe, err := s.problem.Objective(s.data.Subset(probeRows))
	if err != nil {
		return sizes, s.ctx.Err()
	}
	// The cost grows as a power of the rows: about 3 if dense, 1 for a series.
	power := max(math.Log(all.Flops()/probe.Flops())/math.Log(float64(rows)/probeRows), 1)
	effort := max(s.problem.Effort, 1)
	affordable := probeRows * math.Exp(math.Log(max(subsetFlops*effort/probe.Flops(), 1))/power)
	least := min(rowsPerValue*effort*float64(len(s.space.axes)), affordable)
	if s.largeField = power < 1.5 && len(s.data.numbers) > 1 && rows > 2*fieldRows; s.largeField {
		least = min(fieldRows*effort, float64(rows)/saving)
	}
	growth := math.Log(float64(rows) / least)
	savings := power * growth / math.Log(saving)
	if !(savings >= 1-1e-9) || s.resumesWhole() {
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

// Subset returns about size rows, in order, with some of every level. Rows drawn
// at random would show the long scales but lie too far apart for the short ones,
// so with few inputs most are instead the nearest to a few centres. The caller
// must not change the result.
func (d *Data) Subset(size int) []int {
	rows, _ := d.subsets.get(size, func() ([]int, error) { return d.subset(min(size, d.x.Rows)), nil })
	return rows
}

func (in *inputs) subset(size int) []int {
	random := rand.New(rand.NewPCG(1, 2))
	chosen := make([]bool, in.x.Rows)
	if n := len(in.numbers); n > 0 && n <= fewInputs {
		in.chooseClusters(chosen, size, random)
	}
	for input, column := range in.columns {
		if column.Kind == eval.Category {
			in.chooseLevels(chosen, input, max(size/(8*column.Levels), 2))
		}
	}
	left, unseen := size, len(chosen)
	for _, taken := range chosen {
		if taken {
			left, unseen = left-1, unseen-1
		}
	}
	rows := make([]int, 0, size)
	for i, taken := range chosen {
		if !taken {
			if taken = random.IntN(unseen) < left; taken {
				left--
			}
			unseen--
		}
		if taken {
			rows = append(rows, i)
		}
	}
	return rows
}

// chooseClusters marks up to three quarters of size rows, round a few centres.
func (in *inputs) chooseClusters(chosen []bool, size int, random *rand.Rand) {
	const centres = 6
	distances := make([]float64, in.x.Rows)
	for c := 0; c < centres && size >= centres+2; c++ {
		centre := in.x.Row(int((float64(c) + random.Float64()) / centres * float64(in.x.Rows)))
		// The distance is the greatest difference in any input, in spans.
		clear(distances)
		for _, input := range in.numbers {
			if span := in.spreads[input].span; span > 0 {
				for i := range distances {
					distances[i] = max(distances[i], math.Abs(in.x.Data[i*in.x.Stride+input]-centre[input])/span)
				}
			}
		}
		for _, i := range nearest(distances, size/(centres+2)) {
			chosen[i] = true
		}
	}
}

// chooseLevels marks evenly spaced rows of each level of a Category column that
// has fewer than quota marked.
func (in *inputs) chooseLevels(chosen []bool, input, quota int) {
	levels := make([]struct{ rows, marked, seen int }, in.columns[input].Levels)
	for i, taken := range chosen {
		level := &levels[int(in.x.Row(i)[input])]
		if level.rows++; taken {
			level.marked++
		}
	}
	for i := range chosen {
		level := &levels[int(in.x.Row(i)[input])]
		if level.marked < quota && level.seen%max(level.rows/quota, 1) == 0 {
			chosen[i] = true
		}
		level.seen++
	}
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
