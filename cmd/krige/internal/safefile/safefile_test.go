package safefile

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withOldFile moves to a new folder that holds only the file "f".
func withOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("f", []byte("old"), 0o666))
}

func target(t *testing.T, path string) *Target {
	t.Helper()
	target, err := New(path)
	must(t, err)
	return target
}

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

// wantFolder checks the text of "f" and the count of files beside it.
func wantFolder(t *testing.T, text string, others int) {
	t.Helper()
	got, err := os.ReadFile("f")
	must(t, err)
	entries, err := os.ReadDir(".")
	must(t, err)
	if string(got) != text || len(entries) != 1+others {
		t.Errorf("f holds %q among %v, want %q and %d other files", got, entries, text, others)
	}
}

func needLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOARCH == "wasm" {
		t.Skip("needs Unix links and modes")
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	withOldFile(t)
	fault := errors.New("fault")
	err := target(t, "f").Write(t.Context(), func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<17))
		return errors.Join(err, fault)
	})
	if !errors.Is(err, fault) {
		t.Errorf("got %v", err)
	}
	wantFolder(t, "old", 0)

	ctx, cancel := context.WithCancel(t.Context())
	err = target(t, "f").Write(ctx, func(io.Writer) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantFolder(t, "old", 0)
}

func TestFullDeviceIsAnError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	if err := target(t, "/dev/full").Write(t.Context(), writeNew); err == nil || !strings.Contains(err.Error(), "no space") {
		t.Errorf("got %v", err)
	}
}

func TestKeepsModeAndLinks(t *testing.T) {
	needLinksAndModes(t)
	withOldFile(t)
	must(t, os.Chmod("f", 0o662))
	must(t, os.Mkdir("sub", 0o777))
	must(t, os.Symlink("../f", "sub/link"))
	must(t, os.Symlink("sub/link", "link"))
	must(t, target(t, "link").Write(t.Context(), writeNew))
	wantFolder(t, "new", 2)
	info, err := os.Lstat("f")
	must(t, err)
	if info.Mode() != 0o662 {
		t.Errorf("the mode is %v", info.Mode())
	}
	if !target(t, "link").Replaces(info) {
		t.Error("a link does not count as its file")
	}

	must(t, os.Remove("f"))
	if !target(t, "link").Collides(target(t, "sub/../f")) || target(t, "link").Collides(target(t, "sub/f")) {
		t.Error("files that do not exist yet are not told apart")
	}
	must(t, target(t, "link").Write(t.Context(), writeNew))
	wantFolder(t, "new", 2)
}

func TestRefusesWhatCannotBeWritten(t *testing.T) {
	withOldFile(t)
	must(t, os.Chmod("f", 0o444))
	paths := []string{".", "absent/f", "absent/", "f/g"}
	if os.Geteuid() != 0 {
		paths = append(paths, "f")
	}
	for _, path := range paths {
		if _, err := New(path); err == nil || !strings.Contains(err.Error(), "cannot write "+path) {
			t.Errorf("New(%q) gave %v", path, err)
		}
	}
	wantFolder(t, "old", 0)
}

func TestLockedFileThatChangesIsKept(t *testing.T) {
	withOldFile(t)
	locked, unlock, err := Lock(t.Context(), "f", func() {})
	must(t, err)
	must(t, os.WriteFile("f", []byte("theirs"), 0o666))
	if locked.Write(t.Context(), writeNew) == nil {
		t.Error("the change was overwritten")
	}
	unlock()
	wantFolder(t, "theirs", 0)
}

func TestLockWaitsUntilCancelled(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("has no locks")
	}
	withOldFile(t)
	_, unlock, err := Lock(t.Context(), "f", func() {})
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Lock(ctx, "f", func() {}); !errors.Is(err, context.Canceled) {
		t.Errorf("a second lock gave %v", err)
	}
	unlock()
	_, unlock, err = Lock(ctx, "f", func() {})
	must(t, err)
	unlock()
}
