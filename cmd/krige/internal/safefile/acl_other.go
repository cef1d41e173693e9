//go:build unix && !linux

package safefile

import "os"

// Go's standard library can reach ACLs only on Linux.

func hasACL(string) bool { return false }

func copyACL(*os.File, string) error { return nil }
