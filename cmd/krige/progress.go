package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// A progress is a status line on a terminal, for work that passes a second.
// The methods of a nil *progress do nothing.
type progress struct {
	terminal io.Writer
	width    int

	mu     sync.Mutex
	status string
	drawn  int // cells of the line now on the terminal
}

// interruptEcho is what a terminal may add to the line.
const interruptEcho = "^C"

// setf says what the command is doing.
func (p *progress) setf(format string, args ...any) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = fmt.Sprintf(format, args...)
}

// start keeps the line drawn until stop is called or ctx ends.
func (p *progress) start(ctx context.Context) (stop func()) {
	if p == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		began := time.Now()
		for pause := time.Second; ; pause = time.Second / 5 {
			select {
			case <-time.After(pause):
				p.draw(time.Since(began))
			case <-ctx.Done():
				p.mu.Lock()
				defer p.mu.Unlock()
				p.erase()
				return
			}
		}
	}()
	return func() { cancel(); <-done }
}

func (p *progress) draw(elapsed time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.status == "" {
		return
	}
	line := fmt.Sprintf("[%v] %s", elapsed.Truncate(time.Second), p.status)
	line = line[:max(0, min(len(line), p.width-1-len(interruptEcho)))] // a line that wraps cannot be redrawn
	p.drawn = max(p.drawn, len(line))
	fmt.Fprintf(p.terminal, "\r%-*s", p.drawn, line)
}

// erase removes the line. The caller holds mu.
func (p *progress) erase() {
	if p.drawn > 0 {
		fmt.Fprint(p.terminal, "\r", strings.Repeat(" ", p.drawn+len(interruptEcho)), "\r")
		p.drawn = 0
	}
}

// above returns a writer to the same terminal whose text takes the place of
// the status line, which is then drawn again below it.
func (p *progress) above(w io.Writer) io.Writer { return aboveProgress{p, w} }

type aboveProgress struct {
	progress *progress
	w        io.Writer
}

func (a aboveProgress) Write(text []byte) (int, error) {
	a.progress.mu.Lock()
	defer a.progress.mu.Unlock()
	a.progress.erase()
	return a.w.Write(text)
}
