package fuzz_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// A source turns a fuzzer's bytes into numbers. Raw bits alone would almost
// never be near each other, and so would reach little beyond the first check.
// Once the bytes run out, the numbers are ordinary ones.
type source struct {
	bytes  []byte
	rng    *rand.Rand
	recent [8]float64
	count  int
}

func newSource(bytes []byte) *source {
	return &source{bytes: bytes, rng: rand.New(rand.NewPCG(1, 2))}
}

// The kinds of number. One is a byte for its kind, then one for its value.
const (
	ordinary = iota
	whole
	special
	power
	repeated
	neighbour
	raw // has eight bytes for its value
	kinds
)

var specials = []float64{
	0, math.Copysign(0, -1), 5e-324, 0x1p-1022, 1e-160, 1e-100, 1e-16, 0.5, 1.7e9, 1.7e18, 1e100, 1e154, -1e154, 1e300,
	math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
}

func (s *source) byte() int {
	if len(s.bytes) == 0 {
		return 0
	}
	b := s.bytes[0]
	s.bytes = s.bytes[1:]
	return int(b)
}

func (s *source) float() float64 {
	var v float64
	switch kind, b := s.byte()%kinds, s.byte(); kind {
	case ordinary:
		v = s.rng.NormFloat64()
	case whole:
		v = float64(int8(b))
	case special:
		v = specials[b%len(specials)]
	case power:
		v = math.Ldexp(s.rng.NormFloat64(), 8*int(int8(b)))
	case repeated:
		v = s.recent[b%len(s.recent)]
	case neighbour:
		v = s.recent[b%len(s.recent)] * (1 + math.Ldexp(1, -52+b/len(s.recent)))
	case raw:
		bits := [8]byte{byte(b)}
		s.bytes = s.bytes[copy(bits[1:], s.bytes):]
		v = math.Float64frombits(binary.BigEndian.Uint64(bits[:]))
	}
	s.recent[s.count%len(s.recent)] = v
	s.count++
	return v
}
