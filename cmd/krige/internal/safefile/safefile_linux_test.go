package safefile

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

// aclWithWriter encodes user::rw-, user:12345:rw-, group::r--, mask::rw- and
// other::---, as in Linux's posix_acl_xattr.h. The file's mode then reads 0660,
// although its group may not write.
func aclWithWriter() []byte {
	const version, noID = 2, 1<<32 - 1
	acl := binary.LittleEndian.AppendUint32(nil, version)
	for _, entry := range [][3]uint32{{0x01, 6, noID}, {0x02, 6, 12345}, {0x04, 4, noID}, {0x10, 6, noID}, {0x20, 0, noID}} {
		acl = binary.LittleEndian.AppendUint32(acl, entry[0]|entry[1]<<16)
		acl = binary.LittleEndian.AppendUint32(acl, entry[2])
	}
	return acl
}

func setACL(t *testing.T, path, attribute string) {
	t.Helper()
	if err := syscall.Setxattr(path, attribute, aclWithWriter(), 0); err != nil {
		t.Skipf("needs ACLs: %v", err)
	}
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != want {
		t.Errorf("the mode of %s is %v, want %v", path, info.Mode(), want)
	}
}

func TestKeepsACL(t *testing.T) {
	withOldFile(t)
	setACL(t, "f", aclAttribute)
	must(t, target(t, "f").Write(t.Context(), writeNew))
	acl := make([]byte, 100)
	n, err := syscall.Getxattr("f", aclAttribute, acl)
	must(t, err)
	if !bytes.Equal(acl[:n], aclWithWriter()) {
		t.Errorf("the ACL became %x", acl[:n])
	}
}

func TestInheritsNoACLFromTheFolder(t *testing.T) {
	withOldFile(t)
	must(t, os.Chmod("f", 0o640))
	setACL(t, ".", "system.posix_acl_default")
	must(t, target(t, "f").Write(t.Context(), writeNew))
	if hasACL("f") {
		t.Error("another user has gained access")
	}
	wantMode(t, "f", 0o640)
}

func TestUnfinishedFileIsPrivateAndLateChmodHolds(t *testing.T) {
	withOldFile(t)
	must(t, os.Chmod("f", 0o666))
	must(t, target(t, "f").Write(t.Context(), func(io.Writer) error {
		temporary, err := filepath.Glob(".krige-*")
		must(t, err)
		wantMode(t, temporary[0], 0o600)
		return os.Chmod("f", 0o640)
	}))
	wantMode(t, "f", 0o640)
}

func TestAnotherGroupGainsNothing(t *testing.T) {
	const user, foreignGroup = 12345, 23456
	for _, test := range []struct {
		old, want fs.FileMode
		acl       bool
	}{{0o664, 0o644, false}, {0o640, 0o600, false}, {0o604, 0o600, false}, {0o664, 0o600, true}} {
		withOldFile(t)
		if err := os.Chown("f", user, foreignGroup); err != nil {
			t.Skipf("needs root: %v", err)
		}
		if test.acl {
			setACL(t, "f", aclAttribute)
		}
		must(t, os.Chmod("f", test.old))
		must(t, os.Chmod(".", 0o777))
		written, f := make(chan error), target(t, "f")
		go func() {
			// This thread alone acts as the user, and ends with the goroutine.
			runtime.LockOSThread()
			_ = syscall.Setfsuid(user)
			written <- f.Write(t.Context(), writeNew)
		}()
		must(t, <-written)
		wantMode(t, "f", test.want)
	}
}

func mockFlock(t *testing.T, mock func(fd, how int) error) {
	flock = mock
	t.Cleanup(func() { flock = syscall.Flock })
}

func TestReadsThroughTheLockedDescriptor(t *testing.T) {
	withOldFile(t)
	lockedFD := -1
	mockFlock(t, func(fd, _ int) error { lockedFD = fd; return nil })
	defer lockAndRead(t).Unlock()
	if offset, err := syscall.Seek(lockedFD, 0, io.SeekCurrent); offset != int64(len("old")) {
		t.Errorf("the locked descriptor is at %d: %v", offset, err)
	}
}

func TestWithoutLocksTheSlowerUpdateFails(t *testing.T) {
	for _, fault := range []error{syscall.ENOLCK, syscall.EOPNOTSUPP, syscall.ENOSYS, syscall.EINVAL} {
		withOldFile(t)
		mockFlock(t, func(int, int) error { return fault })
		slower, faster := lockAndRead(t), lockAndRead(t)
		must(t, faster.Write(t.Context(), writeNew))
		if slower.Write(t.Context(), func(io.Writer) error { return nil }) == nil {
			t.Errorf("with %q, an update was lost", fault)
		}
		slower.Unlock()
		faster.Unlock()
		wantFolder(t, "new", 0)
	}
}
