//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// copyAccess gives f the mode of the old file. Go can set no owner or ACL here.
func copyAccess(f *os.File, _ string, old fs.FileInfo) {
	_ = f.Chmod(old.Mode().Perm()) // Some file systems have no modes.
}
