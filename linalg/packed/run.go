package packed

import (
	"context"
	"runtime"
	"sync"
)

// workerFlops is the least work that repays waking another thread.
const workerFlops = 2e7

// Workers returns how many workers a job of so many flops should have.
func Workers(flops float64) int {
	if flops < 2*workerFlops {
		return 1
	}
	return int(min(flops/workerFlops, float64(runtime.GOMAXPROCS(0))))
}

// A Job is work in numbered tasks.
type Job interface {
	// Do does one task. No two calls with the same worker run at once.
	Do(worker, task int) error
}

// Run does a job's tasks, starting them in order, and returns when all workers
// have stopped. The caller's goroutine is worker 0, and if it is the only one,
// Run allocates nothing.
//
// No task starts once one has failed or ctx is done. The error is that of the
// lowest task that failed. A panic in any task is raised again in the caller.
func Run(ctx context.Context, job Job, tasks, workers int) error {
	if workers > 1 && tasks > 1 {
		return runParallel(ctx, job, tasks, min(workers, tasks))
	}
	for task := range tasks {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := job.Do(0, task); err != nil {
			return err
		}
	}
	return nil
}

func runParallel(ctx context.Context, job Job, tasks, workers int) error {
	q := queue{end: tasks}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Add(1)
		go func() {
			defer others.Done()
			q.work(ctx, job, worker)
		}()
	}
	q.work(ctx, job, 0)
	others.Wait()
	if q.panicked != nil {
		panic(q.panicked)
	}
	return q.err
}

type queue struct {
	mu       sync.Mutex
	next     int
	end      int // the count of tasks, or the lowest that failed
	err      error
	panicked any
}

func (q *queue) work(ctx context.Context, job Job, worker int) {
	returned := false
	defer func() {
		if returned {
			return
		}
		value := recover()
		if value == nil {
			value = "packed: a task called runtime.Goexit"
		}
		q.mu.Lock()
		defer q.mu.Unlock()
		q.end, q.panicked = 0, value
	}()
	for task, ok := q.take(ctx); ok; task, ok = q.take(ctx) {
		if err := job.Do(worker, task); err != nil {
			q.fail(task, err)
		}
	}
	returned = true
}

func (q *queue) take(ctx context.Context) (task int, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.next >= q.end {
		return 0, false
	}
	if err := ctx.Err(); err != nil {
		q.end, q.err = q.next, err
		return 0, false
	}
	q.next++
	return q.next - 1, true
}

func (q *queue) fail(task int, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if task < q.end {
		q.end, q.err = task, err
	}
}
