// Package safefile writes files whole or not at all, and lets processes take
// turns at rewriting one.
package safefile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// A Target is a place that was found writable.
type Target struct {
	path string // past all symbolic links, unless the target is a stream
	name string // as the user gave it

	dir  fs.FileInfo // nil for a stream
	file fs.FileInfo // nil if there is no file yet

	guarded bool // fail rather than replace a file that has changed meanwhile
}

// New checks that a file can be written at path, and leaves no trace of that.
// If path is a symbolic link, the target is the file it leads to.
func New(path string) (*Target, error) {
	t := &Target{path: path, name: path}
	return t, t.explain(t.check())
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
	return t.Replaces(u.file) || os.SameFile(t.dir, u.dir) && filepath.Base(t.path) == filepath.Base(u.path)
}

// Write replaces the target by what fill writes. Until that is complete and on
// the disk, the old file stays as it is; the new one takes over its
// permissions. A device or a pipe is written directly.
func (t *Target) Write(ctx context.Context, fill func(io.Writer) error) error {
	if t.dir == nil {
		f, err := os.OpenFile(t.path, os.O_WRONLY, 0)
		if err != nil {
			return t.explain(err)
		}
		return errors.Join(t.pour(f, fill), t.explain(f.Close()))
	}
	f, err := t.createTemp()
	if err != nil {
		return t.explain(err)
	}
	defer discard(f)
	// The process may end soon after ctx does, without waiting for fill.
	defer context.AfterFunc(ctx, func() { discard(f) })()
	if err := t.pour(f, fill); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return t.explain(t.commit(f))
}

func (t *Target) pour(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	err := fill(w)
	// The writer remembers its first error, which tells a fault of the file
	// from one of fill's own.
	if err := w.Flush(); err != nil {
		return t.explain(err)
	}
	return err
}

func (t *Target) commit(f *os.File) error {
	if t.file != nil {
		// Only some users may set an owner, and only some file systems have
		// modes. The file was created with no more than the old permissions.
		copyOwner(f, t.file)
		_ = f.Chmod(t.file.Mode().Perm())
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	if t.guarded && !t.unchanged() {
		return errors.New("another program has changed it meanwhile; try again")
	}
	return os.Rename(f.Name(), t.path)
}

// createTemp makes a file beside the target, where renaming is atomic.
func (t *Target) createTemp() (*os.File, error) {
	perm := fs.FileMode(0o666) // less the umask, which os.CreateTemp would not consult
	if t.file != nil {
		perm = t.file.Mode().Perm()
	}
	name := ".krige-" + strconv.FormatUint(rand.Uint64(), 36) + ".tmp"
	return os.OpenFile(filepath.Join(filepath.Dir(t.path), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}

// discard removes a temporary file, unless it has been renamed.
func discard(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// explain words an error by the user's name for the file, not a temporary one.
func (t *Target) explain(err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "cannot write", Path: t.name, Err: cause(err)}
}

// cause strips the operation and the path from an error of package os.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
