package bench

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
	"github.com/krige/krige/gp/plot"
)

func saveJob(ctx context.Context, s subject) *Job {
	var file bytes.Buffer
	return &Job{
		Run: func() error {
			file.Reset()
			return modelfile.Save(&file, s.model, modelfile.Columns{})
		},
		Check: func() error {
			loaded, _, err := modelfile.Load(ctx, bytes.NewReader(file.Bytes()), 0)
			if err != nil {
				return err
			}
			return checkModel(loaded, s.N)
		},
		Bytes: 16 * s.n * float64(s.Inputs+1),
	}
}

func loadJob(ctx context.Context, s subject) *Job {
	var file bytes.Buffer
	saveErr := modelfile.Save(&file, s.model, modelfile.Columns{})
	var loaded *gp.Model
	job := &Job{
		Run: func() (err error) {
			loaded, _, err = modelfile.Load(ctx, bytes.NewReader(file.Bytes()), 0)
			return errors.Join(saveErr, err)
		},
		Check:  func() error { return checkModel(loaded, s.N) },
		Result: func() []float64 { return []float64{loaded.LogLikelihood()} },
	}
	return job.cost(s.Problem, s.n*s.n*s.n/3)
}

func svgJob(_ context.Context, s subject) *Job  { return s.drawing(plot.SVG) }
func textJob(_ context.Context, s subject) *Job { return s.drawing(plot.Text) }

// drawing returns a job that plots one input at M points. Its cost is that of
// predicting there.
func (s subject) drawing(draw func(io.Writer, *gp.Model, plot.Options) error) *Job {
	options := plot.Options{Title: "synthetic", X: []plot.Axis{{Points: s.M}}}
	var picture bytes.Buffer
	job := &Job{
		Run: func() error {
			picture.Reset()
			return draw(&picture, s.model, options)
		},
		Check: func() error {
			if !bytes.Contains(picture.Bytes(), []byte(options.Title)) {
				return errors.New("wrong result: the picture lacks its title")
			}
			return nil
		},
	}
	return job.cost(s.Problem, s.n*s.n*s.m)
}
