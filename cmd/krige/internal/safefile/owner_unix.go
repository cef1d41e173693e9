//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives f the group and the owner of old, as far as the user may.
func copyOwner(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(-1, int(stat.Gid))
		_ = f.Chown(int(stat.Uid), -1)
	}
}
