package main

import (
	"runtime"
	"runtime/debug"
)

// releaseAfterCollections returns free memory to the system after each garbage
// collection that leaves the process over the collector's limit.
//
// A large matrix is allocated before the collection that it starts has freed
// the last one. The runtime returns that one's memory only slowly, so both
// would be resident while the new one is filled.
func releaseAfterCollections() {
	// Nothing refers to this object, so the next collection runs its cleanup.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		if overSoftLimit() {
			debug.FreeOSMemory()
		}
		releaseAfterCollections()
	}, struct{}{})
}

// overSoftLimit reports whether the process is over the collector's limit by
// more than the few percent that the runtime corrects by itself.
func overSoftLimit() bool {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	limit := uint64(debug.SetMemoryLimit(-1))
	return stats.Sys-stats.HeapReleased > limit+limit/32
}

// collectIfLarge collects the garbage now if the heap is a large share of the
// limit. Left to its own pace, the collector would let the next fit begin
// beside the remains of the last.
func collectIfLarge(limit int64) {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > uint64(limit/4) {
		runtime.GC()
	}
}
