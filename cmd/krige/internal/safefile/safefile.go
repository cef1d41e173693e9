// Package safefile writes files whole or not at all, and lets processes take
// turns at rewriting one.
package safefile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// A Target is a place that was found writable.
type Target struct {
	path string // with symbolic links resolved, unless it is a device or a pipe
	name string // as the user gave it

	dir  fs.FileInfo // nil for a device or a pipe
	file fs.FileInfo // nil if there is no file yet

	mustBeUnchanged bool // Write fails if the file has changed meanwhile
}

// New checks that a file can be written at path, and leaves no trace of that.
// If path is a symbolic link, the target is the file it leads to.
func New(path string) (*Target, error) {
	t := &Target{path: path, name: path}
	return t, t.writeError(t.check())
}

func (t *Target) check() (err error) {
	switch t.file, err = os.Stat(t.path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case t.file.IsDir():
		return errors.New("it is a folder")
	case !t.file.Mode().IsRegular():
		return nil // a device or a pipe
	default:
		// Renaming would replace a file that its owner has made read-only.
		f, err := os.OpenFile(t.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = f.Close() // nothing was written
	}
	if t.path, err = resolve(t.path); err != nil {
		return err
	}
	if t.dir, err = os.Stat(filepath.Dir(t.path)); err != nil {
		return err
	}
	f, err := t.createTemp()
	if err != nil {
		return err
	}
	discard(f)
	return nil
}

// resolve follows symbolic links. Unlike [filepath.EvalSymlinks], it accepts a
// file that does not exist yet.
func resolve(path string) (string, error) {
	for range 255 {
		dir, base := filepath.Split(path)
		if base == "" {
			return "", errors.New("it does not name a file")
		}
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, base)
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil // no link
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would drop "other-link/.."
		}
	}
	return "", errors.New("too many symbolic links")
}

// Replaces reports whether writing t would replace the given file.
func (t *Target) Replaces(file fs.FileInfo) bool {
	return t.dir != nil && os.SameFile(t.file, file)
}

// Collides reports whether writing u would replace what was written to t.
func (t *Target) Collides(u *Target) bool {
	return t.Replaces(u.file) ||
		os.SameFile(t.dir, u.dir) && sameName(filepath.Dir(t.path), filepath.Base(t.path), filepath.Base(u.path))
}

// sameName reports whether two names would mean one file in dir. Disks differ
// on case, accents and final dots, so it tries the names in a temporary folder.
func sameName(dir, a, b string) bool {
	if a == b {
		return true
	}
	trial := tempName(dir)
	if os.Mkdir(trial, 0o700) != nil {
		return strings.EqualFold(a, b)
	}
	defer os.Remove(trial) //nolint:errcheck // It holds no data.
	f, err := os.Create(filepath.Join(trial, a))
	if err != nil {
		return strings.EqualFold(a, b)
	}
	defer discard(f)
	_, err = os.Stat(filepath.Join(trial, b))
	return err == nil
}

// Write replaces the target by what fill writes. Until that is complete and on
// the disk, the old file stays as it is; the new one takes over its
// permissions. A device or a pipe is written directly.
func (t *Target) Write(ctx context.Context, fill func(io.Writer) error) error {
	if t.dir == nil {
		f, err := os.OpenFile(t.path, os.O_WRONLY, 0)
		if err != nil {
			return t.writeError(err)
		}
		return errors.Join(t.writeBuffered(f, fill), t.writeError(f.Close()))
	}
	f, err := t.createTemp()
	if err != nil {
		return t.writeError(err)
	}
	defer discard(f)
	// The process may end soon after ctx does, without waiting for fill.
	defer context.AfterFunc(ctx, func() { discard(f) })()
	if err := t.writeBuffered(f, fill); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := t.commit(f); err != nil {
		return t.writeError(err)
	}
	// Many systems cannot sync a folder, so only a fault of the disk counts.
	if err := syncFolder(filepath.Dir(t.path)); errors.Is(err, syscall.EIO) {
		return fmt.Errorf("%s was written, but may not survive a power cut: %w", t.name, cause(err))
	}
	return nil
}

// writeBuffered lets fill write to f through a buffer.
func (t *Target) writeBuffered(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	err := fill(w)
	// The writer remembers its first error, which tells a fault of the file
	// from one of fill's own.
	if err := w.Flush(); err != nil {
		return t.writeError(err)
	}
	return err
}

// commit puts the temporary file f on the disk, and then in the target's place.
func (t *Target) commit(f *os.File) error {
	// The permissions may have changed during the work, so they are read anew.
	if old, err := os.Stat(t.path); err == nil {
		copyAccess(f, t.path, old)
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return retryWhileInUse(accessDenied, func() error {
		if t.mustBeUnchanged && !t.unchanged() {
			return errors.New("another program has changed it meanwhile; try again")
		}
		return os.Rename(f.Name(), t.path)
	})
}

// syncFolder puts a folder's list of names on the disk, which makes a rename
// last. It is a variable so that tests can act as a failing disk.
var syncFolder = func(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close() //nolint:errcheck // Nothing was written.
	return dir.Sync()
}

// createTemp makes a file beside the target, where renaming is atomic.
func (t *Target) createTemp() (*os.File, error) {
	perm := fs.FileMode(0o666) // The umask applies, as it would not with os.CreateTemp.
	if _, err := os.Stat(t.path); err == nil {
		perm = 0o600 // It stays private until it has the old file's group and ACL.
	}
	return os.OpenFile(tempName(filepath.Dir(t.path)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}

func tempName(dir string) string {
	return filepath.Join(dir, ".krige-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
}

// discard removes a temporary file, unless it has been renamed.
func discard(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// writeError names the file as the user did, not by its temporary name.
func (t *Target) writeError(err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "cannot write", Path: t.name, Err: cause(err)}
}

// cause strips the operation and the path from an error of package os.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
