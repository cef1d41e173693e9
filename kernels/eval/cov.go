package eval

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/phrase"
	"github.com/krige/krige/linalg/simd"
)

// Cov does the work of kernels.Cov, which documents it.
func Cov(dst linalg.Matrix, k Kernel, a, b linalg.Matrix) error {
	if err := checkShapes(dst, a, b); err != nil {
		return fmt.Errorf("kernels: %w", err)
	}
	if dst.Rows == 0 || dst.Cols == 0 {
		return Validate(k)
	}
	job := covJobs.Get().(*covJob)
	err := job.run(dst, k, a, b)
	job.dst, job.a = linalg.Matrix{}, linalg.Matrix{}
	if job.kernel == nil {
		job.e = nil
	}
	covJobs.Put(job)
	return err
}

// compile makes job.e the evaluator of k. It keeps the last one if that serves,
// since for a small matrix compiling would cost as much as all the rest.
func (job *covJob) compile(k Kernel, a, b linalg.Matrix) (err error) {
	if job.e != nil && job.kernel == k && len(job.e.Columns()) == a.Cols {
		return nil
	}
	job.kernel = nil
	if job.e, err = Compile(k, Infer(k, a, b)); err != nil {
		return err
	}
	hasLevels := slices.ContainsFunc(job.e.Columns(), func(c Column) bool { return c.Kind == Category })
	if s := job.e.source; !job.e.HasFunc() && !hasLevels {
		job.kernel = s.Build(s) // k itself may be a pointer to what later changes
	}
	return nil
}

func (job *covJob) run(dst linalg.Matrix, k Kernel, a, b linalg.Matrix) error {
	if err := job.compile(k, a, b); err != nil {
		return err
	}
	e := job.e
	if len(e.free) > 0 {
		p := e.free[0]
		return invalid("Cov needs every value given, but the %v of %s is not", p.Role, p.Node.Name)
	}
	if err := e.Check(a); err != nil {
		return fmt.Errorf("kernels: a: %w", err)
	}
	if err := e.Check(b); err != nil {
		return fmt.Errorf("kernels: b: %w", err)
	}
	workers := packed.Workers(float64(dst.Rows) * float64(dst.Cols) * e.PairFlops())
	job.dst, job.a, job.workers = dst, a, packed.Lengthen(job.workers, workers)
	e.Prepare(&job.b, b, 0)
	if packed.Run(context.Background(), job, (a.Rows+covRows-1)/covRows, workers) != nil {
		return fmt.Errorf("kernels: the kernel is not finite: %w", dst.CheckFinite()) // which counts rows from the top
	}
	return nil
}

func checkShapes(dst, a, b linalg.Matrix) error {
	if err := a.CheckFinite(); err != nil {
		return fmt.Errorf("a: %w", err)
	}
	if err := b.CheckFinite(); err != nil {
		return fmt.Errorf("b: %w", err)
	}
	if err := dst.Check(); err != nil {
		return fmt.Errorf("dst: %w", err)
	}
	if a.Cols != b.Cols {
		return fmt.Errorf("a has %s, but b has %d", phrase.Plural(a.Cols, "column"), b.Cols)
	}
	if dst.Rows != a.Rows || dst.Cols != b.Rows {
		return fmt.Errorf("dst is %v×%v, but must be %v×%v", dst.Rows, dst.Cols, a.Rows, b.Rows)
	}
	return nil
}

// covRows is the number of rows in a task of a covJob.
const covRows = 8 * simd.Lanes

type covJob struct {
	e       *Evaluator
	kernel  Kernel // that of e, or nil if e is not to be used again
	dst, a  linalg.Matrix
	b       Points
	workers []covWorker
}

var covJobs = sync.Pool{New: func() any { return new(covJob) }}

type covWorker struct {
	Workspace
	a Points
}

// Do fills one band of rows.
func (job *covJob) Do(worker, task int) error {
	e, w, dst := job.e, &job.workers[worker], bandOf(job.dst, task*covRows)
	e.Prepare(&w.a, bandOf(job.a, task*covRows), 0)
	// Long rows repay a call each, if enough points of b stay in the nearest cache.
	const cached, long = 4096, stripLen / 2
	if run := cached / w.a.width &^ (simd.Lanes - 1); min(run, dst.Cols) >= long {
		job.byRows(w, dst, run)
	} else {
		job.byPanels(w, dst)
	}
	if e.root.uniform && e.root.variance < simd.MaxSquare { // which bounds all values
		return nil
	}
	return dst.CheckFinite()
}

// byRows writes the columns in place, a run of them at a time. The padding of a row
// may spill into the next, so the runs go from the last to the first.
func (job *covJob) byRows(w *covWorker, dst linalg.Matrix, run int) {
	defer w.release(w.mark())
	room := w.take(stripLen)
	for from := (dst.Cols - 1) / run * run; from >= 0; from -= run {
		for i := range dst.Rows {
			row := dst.Data[i*dst.Stride:][:min(from+run, dst.Cols)]
			for j := from; j < len(row); j += stripLen {
				w.across(&w.a, i, &job.b, j)
				k := strip(row, j)
				if padded := simd.Pad(len(k)); padded == len(k) || dst.Stride == dst.Cols && i+1 < dst.Rows {
					job.e.root.formula.forward(&w.Workspace, k[:padded], nil)
				} else {
					job.e.root.formula.forward(&w.Workspace, room[:padded], nil)
					copy(k, room)
				}
			}
		}
	}
}

// byPanels works out 8 rows at a time.
func (job *covJob) byPanels(w *covWorker, dst linalg.Matrix) {
	defer w.release(w.mark())
	const run = 2 * stripLen / simd.Lanes
	room := w.take(simd.Lanes * run)
	for j := 0; j < dst.Cols; j += run {
		for i := 0; i < dst.Rows; i += simd.Lanes {
			panel := room[:simd.Lanes*min(run, dst.Cols-j)]
			job.e.Panel(&w.Workspace, panel, &job.b, j, &w.a, i)
			packed.Unpack(dst.Data[i*dst.Stride+j:], dst.Stride, min(simd.Lanes, dst.Rows-i), panel)
		}
	}
}

func bandOf(m linalg.Matrix, first int) linalg.Matrix {
	m.Rows, m.Data = min(covRows, m.Rows-first), m.Data[first*m.Stride:]
	return m
}
