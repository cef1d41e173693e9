package vecchia

import "sync"

// A turnstile lets the tasks of a job through one at a time, in the order of
// their numbers. What they add up there does not depend on the number of workers.
// packed.Run starts tasks in order, so none waits for one that has not begun.
type turnstile struct {
	mu     sync.Mutex
	turned sync.Cond
	next   int
	failed bool
}

func (t *turnstile) reset() { t.turned.L, t.next, t.failed = &t.mu, 0, false }

// await returns when all earlier tasks have left, and reports whether they all finished.
func (t *turnstile) await(task int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.next < task {
		t.turned.Wait()
	}
	return !t.failed
}

// leave lets the next task through. Every task must defer it, so that a panic
// leaves no other waiting.
func (t *turnstile) leave(task int, finished *bool) {
	t.await(task)
	t.mu.Lock()
	t.next, t.failed = task+1, t.failed || !*finished
	t.mu.Unlock()
	t.turned.Broadcast()
}
