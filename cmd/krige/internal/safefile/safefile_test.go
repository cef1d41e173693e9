package safefile

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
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

// lockAndRead locks "f" and checks its text.
func lockAndRead(t *testing.T) *Locked {
	t.Helper()
	locked, err := Lock(t.Context(), "f", func() {})
	must(t, err)
	if text, err := io.ReadAll(locked.Content); err != nil || string(text) != "old" {
		t.Fatalf("the locked file holds %q: %v", text, err)
	}
	return locked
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
	locked := lockAndRead(t)
	must(t, os.WriteFile("f", []byte("theirs"), 0o666))
	if locked.Write(t.Context(), writeNew) == nil {
		t.Error("the change was overwritten")
	}
	locked.Unlock()
	wantFolder(t, "theirs", 0)
}

func TestLockWaitsUntilCancelled(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("has no locks")
	}
	withOldFile(t)
	first := lockAndRead(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lock(ctx, "f", func() {}); !errors.Is(err, context.Canceled) {
		t.Errorf("a second lock gave %v", err)
	}
	first.Unlock()
	second, err := Lock(ctx, "f", func() {})
	must(t, err)
	second.Unlock()
}

func TestLockedFileIsRewritten(t *testing.T) {
	withOldFile(t)
	locked := lockAndRead(t)
	must(t, locked.Write(t.Context(), writeNew))
	locked.Unlock()
	wantFolder(t, "new", 0)
}

func TestNamesCollideAsOnTheDisk(t *testing.T) {
	for _, names := range [][2]string{{"out", "OUT"}, {"é", "É"}, {"\u00e9", "e\u0301"}, {"a", "b"}} {
		withOldFile(t)
		got := target(t, names[0]).Collides(target(t, names[1]))
		wantFolder(t, "old", 0)
		must(t, os.WriteFile(names[0], nil, 0o666))
		if _, err := os.Stat(names[1]); got != (err == nil) {
			t.Errorf("%q collide: %v, but a look for the second gave %v", names, got, err)
		}
	}
}

func TestFolderIsSyncedAfterRenaming(t *testing.T) {
	original := syncFolder
	t.Cleanup(func() { syncFolder = original })
	for _, fault := range []error{syscall.EINVAL, syscall.EIO} {
		withOldFile(t)
		syncFolder = func(path string) error {
			wantFolder(t, "new", 0)
			return &os.PathError{Op: "sync", Path: path, Err: fault}
		}
		if err := target(t, "f").Write(t.Context(), writeNew); (err != nil) != errors.Is(fault, syscall.EIO) {
			t.Errorf("after %q from the folder, Write gave %v", fault, err)
		}
	}
}

func TestReaderReleasesTheFileAtItsEnd(t *testing.T) {
	withOldFile(t)
	r, err := Open("f")
	must(t, err)
	// On Windows the write has to wait for the reader.
	written, f := make(chan error), target(t, "f")
	go func() { written <- f.Write(t.Context(), writeNew) }()
	time.Sleep(50 * time.Millisecond)
	must(t, iotest.TestReader(r, []byte("old")))
	must(t, <-written)
	if err := r.(*closingReader).file.Close(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("the file was still open: %v", err)
	}
	wantFolder(t, "new", 0)
}
