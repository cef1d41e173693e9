//go:build purego || !(amd64 || arm64)

package simd

func (b backend) supported() bool { return b == portable }
