//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do where Go cannot set a file's owner.
func copyOwner(*os.File, fs.FileInfo) {}
