package machine

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestMemoryLimits(t *testing.T) {
	const (
		cgroup  = "the cgroup's memory limit"
		v2Mount = "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
	)
	tests := map[string]struct {
		files map[string]string
		want  []Limit
	}{
		"no files": {},
		"machine": {
			map[string]string{"proc/meminfo": "MemTotal:  4000 kB\nMemFree:  100 kB\nMemAvailable:    3000 kB\n"},
			[]Limit{{3000 * 1024, "the machine's free memory"}},
		},
		"v2 with a limit on an ancestor": {
			map[string]string{
				"proc/self/cgroup":               "0::/a/b:c\n",
				"proc/self/mountinfo":            "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + v2Mount,
				"sys/fs/cgroup/a/b:c/memory.max": "max\n",
				"sys/fs/cgroup/a/memory.max":     "5000\n",
				"sys/fs/cgroup/other/memory.max": "1\n",
			},
			[]Limit{{5000, cgroup}},
		},
		"v2 in a container's namespace": {
			map[string]string{"proc/self/cgroup": "0::/\n", "proc/self/mountinfo": v2Mount, "sys/fs/cgroup/memory.max": "7000\n"},
			[]Limit{{7000, cgroup}},
		},
		"v2 outside the namespace": {
			files: map[string]string{"proc/self/cgroup": "0::/../b\n", "proc/self/mountinfo": v2Mount, "sys/fs/cgroup/memory.max": "1\n"},
		},
		"v1 with part of the hierarchy mounted": {
			map[string]string{
				"proc/self/cgroup": "5:cpu:/docker/x\n4:blkio,memory:/docker/x/job\n0::/\n",
				"proc/self/mountinfo": "37 36 0:33 /docker/x /cpu rw - cgroup cgroup rw,cpu\n" +
					`40 36 0:36 /docker/x /my\040groups rw - cgroup cgroup rw,blkio,memory` + "\n" +
					"41 36 0:36 /docker/x/j /sibling rw - cgroup cgroup rw,blkio,memory\n",
				"my groups/job/memory.limit_in_bytes": "9223372036854771712\n",
				"my groups/memory.limit_in_bytes":     "6000\n",
				"cpu/memory.limit_in_bytes":           "1\n",
				"sibling/memory.limit_in_bytes":       "2\n",
			},
			[]Limit{{9223372036854771712, cgroup}, {6000, cgroup}},
		},
		"ulimit -v": {
			map[string]string{
				"proc/self/limits": "Max data size   unlimited   unlimited   bytes\nMax address space   1000000000   unlimited   bytes\n",
				"proc/self/status": "VmPeak:\t 900000 kB\nVmSize:\t 700000 kB\nVmData:\t 1 kB\n",
			},
			[]Limit{{128 << 20, "ulimit -v"}}, // The 283 MB that are left hold four steps of 64 MiB.
		},
		"ulimit -d already passed": {
			map[string]string{"proc/self/limits": "Max data size   1024   1024   bytes\n", "proc/self/status": "VmData:\t 2 kB\n"},
			[]Limit{{0, "ulimit -d"}},
		},
		"garbage": {
			files: map[string]string{"proc/meminfo": "MemAvailable:", "proc/self/cgroup": "::\nx", "proc/self/mountinfo": " - \n1 - cgroup2\n" + v2Mount},
		},
	}
	for name, test := range tests {
		root := fstest.MapFS{}
		for file, text := range test.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := MemoryLimits(root); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
