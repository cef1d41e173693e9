//go:build !purego

package simd

// Go requires NEON of every arm64 CPU, so there is nothing to detect.
func (b backend) supported() bool { return b == portable || b == neon }
