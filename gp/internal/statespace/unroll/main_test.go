package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestOutputIsCurrent(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate ./gp/internal/statespace", name)
		}
	}
}
