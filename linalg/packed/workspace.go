package packed

import (
	"context"
	"sync"
)

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// A workspace keeps the scratch of the work on a [Matrix] from one call to the next.
type workspace struct {
	// These are the operands of the job that is running.
	dst, a, b Matrix
	factor    *Triangle
	step      Step
	taskSize  int // in rows or columns of dst

	slices  []slice // for each worker
	inverse Inverse
	vector  []float64
}

// run does a job that is w under another type, and then lets go of its operands.
func (w *workspace) run(job Job, tasks, workers int) {
	if workers > cap(w.slices) {
		w.slices = Lengthen(w.slices, workers)
	}
	w.slices = w.slices[:workers]
	_ = Run(context.Background(), job, tasks, workers) // only a context can fail these jobs
	w.dst.Data, w.a.Data, w.b.Data, w.factor = nil, nil, nil, nil
	for i := range w.slices {
		w.slices[i].release()
	}
}
