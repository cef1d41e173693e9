package simd

// Prefetch asks the cache for the values of x that lie a stride apart, from the
// first on. The CPU looks ahead by itself, but only in a few places at a time.
func Prefetch(x []float64, stride int) { active.prefetch(x, max(stride, Lanes)) }

func prefetchGo([]float64, int) {}
