package main

import (
	"context"
	"sync"
)

// inOrder runs produce for 0 ≤ i < n on several goroutines, and hands the
// results to consume in order. It stops at consume's first error. At most window
// results are in hand at any time, and with one worker only one is.
func inOrder[T any](ctx context.Context, n, workers, window int, produce func(ctx context.Context, i int) T, consume func(T) error) error {
	result := func(i int) T { return produce(ctx, i) }
	if workers = min(workers, window, n); workers > 1 {
		ctx, cancel := context.WithCancel(ctx)
		window = min(window, n)
		jobs := make(chan int, window)
		results := make([]chan T, window)
		for i := range results {
			results[i] = make(chan T, 1)
			jobs <- i
		}
		var running sync.WaitGroup
		for range workers {
			running.Add(1)
			go func() {
				defer running.Done()
				for i := range jobs {
					var r T
					if ctx.Err() == nil {
						r = produce(ctx, i)
					}
					results[i%window] <- r
				}
			}()
		}
		defer func() {
			cancel()
			close(jobs)
			running.Wait()
		}()
		result = func(i int) T {
			r := <-results[i%window]
			if i+window < n {
				jobs <- i + window
			}
			return r
		}
	}
	for i := range n {
		r := result(i)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := consume(r); err != nil {
			return err
		}
	}
	return nil
}
