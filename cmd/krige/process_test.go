//go:build linux || darwin

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

// child prepares krige as a process of its own.
func child(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("starts processes")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	// The race detector would otherwise sleep for a second at exit.
	cmd.Env = append(os.Environ(), asCommand+"=1", "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = new(strings.Builder)
	return cmd
}

func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Skipf("the test binary cannot start itself, as under an emulator: %v", err)
	}
}

// startReading starts a child and returns once its first line has come.
func startReading(t *testing.T, cmd *exec.Cmd) io.Closer {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	start(t, cmd)
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return stdout
}

// blockedSurvey has more lines to print than a pipe holds, so it stays in the
// middle of writing c.csv until they are read.
func blockedSurvey(t *testing.T) *exec.Cmd {
	var data strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&data, "%d,0,1\n", i)
	}
	inFolder(t, map[string]string{"d.csv": data.String(), "c.csv": "old"})
	return child(t, unit("fit", "d.csv", "--by", "1", "--x", "2", "--y", "3", "--curve", "c.csv")...)
}

func TestSignalsLeaveTheOldFile(t *testing.T) {
	for _, s := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		if signal.Ignored(s) {
			continue // The child would inherit that, as under nohup.
		}
		cmd := blockedSurvey(t)
		startReading(t, cmd)
		if err := cmd.Process.Signal(s); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != s {
			t.Errorf("after %v the command ended with %v", s, err)
		}
		if readFile(t, "c.csv") != "old" {
			t.Errorf("%v changed the output", s)
		}
		if s != syscall.SIGKILL {
			wantFiles(t, "c.csv", "d.csv")
		}
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	cmd := blockedSurvey(t)
	if err := startReading(t, cmd).Close(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != statusClosedPipe || fmt.Sprint(cmd.Stderr) != "" {
		t.Errorf("ended with %v and the message %q", err, cmd.Stderr)
	}
	wantFiles(t, "c.csv", "d.csv")
}

func TestAddsTakeTurnsAndSurviveAKill(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n")
	holder := child(t, "add", "m", "-")
	stdin, err := holder.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	start(t, holder)
	// More than a pipe holds: once it is taken, the holder has the lock.
	if _, err := io.WriteString(stdin, "t,v\n"+strings.Repeat("1,1\n", 1<<16)); err != nil {
		t.Fatal(err)
	}
	adds := make([]*exec.Cmd, 5)
	for i := range adds {
		adds[i] = child(t, "add", "m", "d.csv")
		start(t, adds[i])
	}
	if err := holder.Process.Kill(); err != nil || holder.Wait() == nil {
		t.Fatalf("the holder was not killed: %v", err)
	}
	for _, add := range adds {
		if err := add.Wait(); err != nil {
			t.Errorf("%v: %s", err, add.Stderr)
		}
	}
	wantCells(t, mustRun(t, "predict", "m", "--loo"), "observed", "2", "2", "2", "2", "2", "2")
	wantFiles(t, "d.csv", "m")
}

func TestRedirectedInputIsNotReplaced(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "0,1\n"})
	cmd := child(t, unit("fit", "-", "--curve", "d.csv")...)
	f, err := os.Open("d.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close() //nolint:errcheck // only read
	cmd.Stdin = f
	start(t, cmd)
	if err := cmd.Wait(); err == nil || readFile(t, "d.csv") != "0,1\n" {
		t.Error("the input was replaced")
	}
}
