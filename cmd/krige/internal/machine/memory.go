// Package machine finds how much memory Linux will grant this process.
package machine

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Limit is a bound on the memory that the process can use.
type Limit struct {
	Bytes  int64
	Source string // what sets the bound, such as "ulimit -v"
}

// MemoryLimits returns the bounds that /proc and /sys show under root. Files
// that are missing or unreadable set no bound.
func MemoryLimits(root fs.FS) []Limit {
	var limits []Limit
	if kib, ok := numberAfter(readLines(root, "proc/meminfo"), "MemAvailable:"); ok {
		limits = append(limits, Limit{kib << 10, "the machine's free memory"})
	}
	for _, file := range cgroupLimitFiles(root) {
		if size, ok := numberAfter(readLines(root, file), ""); ok {
			limits = append(limits, Limit{size, "the cgroup's memory limit"})
		}
	}
	ulimits := readLines(root, "proc/self/limits")
	for _, r := range []struct {
		limit, usage, source string
		step                 int64 // Go's heap takes this many bytes at a time.
	}{
		{"Max address space", "VmSize:", "ulimit -v", 64 << 20},
		{"Max data size", "VmData:", "ulimit -d", 4 << 20},
	} {
		if size, ok := numberAfter(ulimits, r.limit); ok {
			usedKiB, _ := numberAfter(readLines(root, "proc/self/status"), r.usage)
			room := max(0, size-usedKiB<<10) / r.step * r.step
			// These limits count addresses, which Go never gives back. A new
			// matrix may not fit where the last one was, so allow for both.
			limits = append(limits, Limit{room / 2, r.source})
		}
	}
	return limits
}

// cgroupLimitFiles lists the files that may hold a memory limit for the
// process's cgroup or one above it, in either version of cgroups.
func cgroupLimitFiles(root fs.FS) []string {
	var files []string
	mounts := readLines(root, "proc/self/mountinfo")
	for _, line := range readLines(root, "proc/self/cgroup") {
		_, line, _ = strings.Cut(line, ":")
		controllers, group, _ := strings.Cut(line, ":")
		switch {
		case controllers == "":
			files = append(files, inEachLevel(mounts, "cgroup2", "", group, "memory.max")...)
		case hasItem(controllers, "memory"):
			files = append(files, inEachLevel(mounts, "cgroup", "memory", group, "memory.limit_in_bytes")...)
		}
	}
	return files
}

// inEachLevel returns the paths of a file in a cgroup and in its ancestors, as
// far as the mounts of the given type and option show them. A container often
// has only its own part of the hierarchy mounted.
func inEachLevel(mounts []string, fsType, option, group, file string) []string {
	var files []string
	for _, line := range mounts {
		// The format is that of proc_pid_mountinfo(5).
		before, after, _ := strings.Cut(line, " - ")
		mount, kind := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(kind) < 3 || kind[0] != fsType || option != "" && !hasItem(kind[2], option) {
			continue
		}
		top, mountPoint := unescape.Replace(mount[3]), unescape.Replace(mount[4])
		below, ok := strings.CutPrefix(group+"/", strings.TrimSuffix(top, "/")+"/")
		if below = path.Clean("./" + below); !ok || !fs.ValidPath(below) {
			continue // The group lies outside this mount.
		}
		for ; ; below = path.Dir(below) {
			files = append(files, path.Join(".", mountPoint, below, file))
			if below == "." {
				break
			}
		}
	}
	return files
}

// unescape restores the characters that mountinfo writes in octal.
var unescape = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

func hasItem(commaList, item string) bool {
	return slices.Contains(strings.Split(commaList, ","), item)
}

// numberAfter returns the number that follows a label at the start of a line.
// It reports false if there is none, as for "max" or "unlimited".
func numberAfter(lines []string, label string) (int64, bool) {
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, label); ok {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseInt(word, 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}

// readLines returns no lines for a file that cannot be read.
func readLines(root fs.FS, file string) []string {
	text, _ := fs.ReadFile(root, file)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}
