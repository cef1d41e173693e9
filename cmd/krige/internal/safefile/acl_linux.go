package safefile

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// aclAttribute is the extended attribute in which Linux keeps a POSIX ACL.
const aclAttribute = "system.posix_acl_access"

// hasACL reports whether a file has an ACL, or may have one that is unreadable.
func hasACL(path string) bool {
	_, err := syscall.Getxattr(path, aclAttribute, nil)
	return !errors.Is(err, syscall.ENODATA) && !errors.Is(err, errors.ErrUnsupported)
}

// copyACL gives f the ACL of the file at path. If that has none, it removes any
// that f has inherited from its folder.
func copyACL(f *os.File, path string) error {
	// Unlike f's name, this path cannot be made to lead to another file.
	self := fmt.Sprintf("/proc/self/fd/%d", f.Fd())
	if !hasACL(path) {
		if !hasACL(f.Name()) {
			return nil
		}
		return syscall.Removexattr(self, aclAttribute)
	}
	acl := make([]byte, 64<<10) // Linux allows no longer attribute.
	n, err := syscall.Getxattr(path, aclAttribute, acl)
	if err != nil {
		return err
	}
	return syscall.Setxattr(self, aclAttribute, acl[:n], 0)
}
