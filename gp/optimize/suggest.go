package optimize

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp"
)

// MaxCount is the most points that one call of [Suggest] chooses.
const MaxCount = 1000

// A Request says what [Suggest] is to look for.
type Request struct {
	// Space has a Param for each input of the model. That of a category has
	// Choices, or holds it at one level. None may have Log, since the model is as it is.
	Space    []Param
	Maximize bool
	Count    int // of points; 0 stands for 1
	Seed     uint64
}

// A Suggestion is a point to try, and what the function is expected to be there.
type Suggestion struct {
	X              []float64
	Mean, Variance float64
}

// Suggest returns the points at which to observe next, in search of the least or
// the greatest value of the function that model describes. Each point allows for
// those before it, so they can be tried side by side. None repeats another or a row of
// the model, as long as the search finds a new one.
//
// An outlier on the good side counts as an ordinary row, in the means and variances
// too, since it may be what is sought. The model itself is not changed.
func Suggest(ctx context.Context, model *gp.Model, r Request) ([]Suggestion, error) {
	if ctx == nil {
		return nil, errNoContext
	}
	if err := r.check(model); err != nil {
		return nil, err
	}
	sign := downward
	if r.Maximize {
		sign = upward
	}
	model, err := withoutGoodOutliers(ctx, model, sign)
	if err != nil {
		return nil, err
	}
	s, err := newSearch(ctx, model, r.Space, sign, rand.New(rand.NewPCG(r.Seed, 0)))
	if err != nil {
		return nil, err
	}
	for rows, i := model.Data().X, 0; i < rows.Rows; i++ {
		s.taken = append(s.taken, rows.Row(i))
	}
	suggestions := make([]Suggestion, max(r.Count, 1))
	for i := range suggestions {
		if i > 0 {
			if err := s.reserve(suggestions[i-1].X, false); err != nil {
				return nil, err
			}
		}
		next := &suggestions[i]
		if next.X, err = s.next(ctx); err != nil {
			return nil, err
		}
		if next.Mean, next.Variance, err = model.At(next.X...); err != nil {
			return nil, err
		}
	}
	return suggestions, nil
}

func (r *Request) check(model *gp.Model) error {
	if model == nil {
		return errors.New("optimize: the model is nil")
	}
	if _, inputs := model.Dims(); inputs != len(r.Space) {
		return fmt.Errorf("optimize: there are %d parameters for a model of %d inputs", len(r.Space), inputs)
	}
	if r.Count < 0 || r.Count > MaxCount {
		return fmt.Errorf("optimize: the count is %d, but must be from 0 to %d", r.Count, MaxCount)
	}
	if j := slices.IndexFunc(r.Space, func(p Param) bool { return p.Log }); j >= 0 {
		return fmt.Errorf("optimize: parameter %d has Log; fit the model to its logarithm instead", j)
	}
	for j, input := range model.Inputs() {
		p := r.Space[j]
		if lo, hi := p.ends(); input.Kind == gp.Category && (p.Choices == 0 && lo != hi || !whole(lo) || lo < 0 || hi >= float64(input.Levels)) {
			return fmt.Errorf("optimize: parameter %d is a category of %d levels; give it Choices, or hold it at one", j, input.Levels)
		}
	}
	return space(r.Space).check()
}

// withoutGoodOutliers returns a model in which no outlier is better than the
// other rows led it to expect. That is model itself if it has none such.
func withoutGoodOutliers(ctx context.Context, model *gp.Model, sign float64) (*gp.Model, error) {
	snapshot, changed := model.Snapshot(), false
	data := snapshot.Data
	for i := range snapshot.Members {
		m := &snapshot.Members[i]
		var kept []gp.Outlier
		for _, o := range m.Outliers {
			mean, _, err := model.At(data.X.Row(o.Row)...)
			if err != nil {
				return nil, err
			}
			if sign*(data.Y[o.Row]-mean) <= 0 {
				kept = append(kept, o)
			}
		}
		m.Outliers, changed = kept, changed || len(kept) < len(m.Outliers)
	}
	if !changed {
		return model, nil
	}
	return gp.Restore(ctx, snapshot)
}
