package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestOutputIsFresh(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("../../linalg/simd", name))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale (%v): run go generate ./linalg/simd", name, err)
		}
	}
}

// TestWordsMatchLLVM has another assembler encode the comment of each WORD.
func TestWordsMatchLLVM(t *testing.T) {
	assembler, err := exec.LookPath("llvm-mc-19")
	if err != nil {
		t.Skip("needs llvm-mc-19")
	}
	words := regexp.MustCompile(`WORD \$0x(\w+) // (.*)`).FindAllStringSubmatch(string(assemble(neon)), -1)
	var source strings.Builder
	for _, word := range words {
		fmt.Fprintln(&source, word[2])
	}
	cmd := exec.Command(assembler, "-triple=aarch64", "-show-encoding")
	cmd.Stdin = strings.NewReader(source.String())
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	encodings := regexp.MustCompile(`encoding: \[0x(..),0x(..),0x(..),0x(..)\]`).FindAllStringSubmatch(string(out), -1)
	if len(words) == 0 || len(encodings) != len(words) {
		t.Fatalf("%d words gave %d encodings", len(words), len(encodings))
	}
	for i, e := range encodings {
		if want := e[4] + e[3] + e[2] + e[1]; words[i][1] != want {
			t.Errorf("%s is encoded as %s, want %s", words[i][2], words[i][1], want)
		}
	}
}
