package simd

func (b backend) supported() bool { return b == portable }
