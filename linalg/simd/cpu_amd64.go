//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func (b backend) supported() bool {
	hasAVX2 := cpu.X86.HasAVX2 && cpu.X86.HasFMA
	return b == portable || b == avx2 && hasAVX2 || b == avx512 && hasAVX2 && cpu.X86.HasAVX512F
}
