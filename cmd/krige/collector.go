package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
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
	samples := []metrics.Sample{
		{Name: "/gc/gomemlimit:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	limit, held := samples[0].Value.Uint64(), samples[1].Value.Uint64()-samples[2].Value.Uint64()
	return held > limit+limit/32
}

// collectIfLarge collects the garbage now if the heap is a large share of the
// limit. Left to its own pace, the collector would let the next fit begin
// beside the remains of the last.
func collectIfLarge(limit int64) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	if metrics.Read(heap); heap[0].Value.Uint64() > uint64(limit/4) {
		runtime.GC()
	}
}
