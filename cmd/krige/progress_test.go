package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestProgressGivesWayToMessages(t *testing.T) {
	var terminal strings.Builder
	p := &progress{terminal: &terminal, width: 14}
	p.draw(time.Second) // nothing to say yet
	p.setf("a long status")
	p.draw(1200 * time.Millisecond)
	p.setf("ok")
	p.draw(2 * time.Second)
	fmt.Fprintln(p.above(&terminal), "note")
	if want := "\r[1s] a long\r[2s] ok    \r             \rnote\n"; terminal.String() != want {
		t.Errorf("got %q, want %q", terminal.String(), want)
	}
}
