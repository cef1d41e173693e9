//go:build !linux && !darwin

package simd

import "testing"

func guarded(_ testing.TB, n int, _ bool) ([]float64, func()) { return make([]float64, n), func() {} }
