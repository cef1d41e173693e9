package gp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// The README's program prints what its comment says.
func TestReadmeProgram(t *testing.T) {
	needGo(t)
	readme, err := os.ReadFile("../README.md")
	must(t, err)
	match := regexp.MustCompile("(?s)```go\n(package main.*?// prints ([^\n]*\n).*?)```").FindSubmatch(readme)
	if match == nil {
		t.Fatal("the README has no program")
	}
	program := filepath.Join(t.TempDir(), "main.go")
	must(t, os.WriteFile(program, match[1], 0o600))
	got, err := exec.Command("go", "run", program).CombinedOutput()
	if err != nil || string(got) != string(match[2]) {
		t.Errorf("got %q and the error %v, want %q", got, err, match[2])
	}
}

func needGo(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("needs the go command")
	}
}
