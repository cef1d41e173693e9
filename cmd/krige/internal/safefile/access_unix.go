//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyAccess gives f the owner, group, ACL and mode of the old file at path. If
// some of that cannot be copied, f allows less than the old file, never more.
func copyAccess(f *os.File, path string, old fs.FileInfo) {
	owners := old.Sys().(*syscall.Stat_t)
	_ = f.Chown(-1, int(owners.Gid)) // The outcome is read back below.
	now, err := f.Stat()
	sameGroup := err == nil && now.Sys().(*syscall.Stat_t).Gid == owners.Gid

	mode := old.Mode().Perm()
	switch {
	case !sameGroup && hasACL(path), copyACL(f, path) != nil:
		// With an ACL, the group's bits are a mask and not the group's rights.
		mode &= 0o700
	case !sameGroup:
		// Users move between "group" and "others", so both get what both had.
		shared := mode & (mode >> 3) & 0o007
		mode = mode&0o700 | shared<<3 | shared
	}
	_ = f.Chmod(mode)                // Some file systems have no modes.
	_ = f.Chown(int(owners.Uid), -1) // Only root may give a file away.
}
