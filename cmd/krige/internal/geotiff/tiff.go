package geotiff

import (
	"bufio"
	"encoding/binary"
	"math"
)

// A field is an entry in a TIFF's directory: a tag and an array of values. The
// values are computed as they are written, since some arrays grow with the grid.
type field struct {
	tag   uint16
	kind  fieldType
	count int64
	bits  func(i int64) uint64 // of value i
}

// A fieldType has a number in the file, and a size in bytes.
type fieldType struct{ code, size int64 }

var (
	asciiType  = fieldType{code: 2, size: 1}
	shortType  = fieldType{code: 3, size: 2}
	longType   = fieldType{code: 4, size: 4}
	doubleType = fieldType{code: 12, size: 8}
)

func ascii(tag uint16, text string) field {
	text += "\x00"
	return field{tag, asciiType, int64(len(text)), func(i int64) uint64 { return uint64(text[i]) }}
}

func shorts(tag uint16, values ...int) field {
	return field{tag, shortType, int64(len(values)), func(i int64) uint64 { return uint64(values[i]) }}
}

func longs(tag uint16, count int64, value func(i int64) int64) field {
	return field{tag, longType, count, func(i int64) uint64 { return uint64(value(i)) }}
}

func long(tag uint16, value int64) field { return longs(tag, 1, func(int64) int64 { return value }) }

func doubles(tag uint16, values ...float64) field {
	return field{tag, doubleType, int64(len(values)), func(i int64) uint64 { return math.Float64bits(values[i]) }}
}

const (
	// signature starts a little-endian TIFF whose directory follows at once.
	signature = "II*\x00\x08\x00\x00\x00"

	entryBytes = 12 // for each field in the directory
	slotBytes  = 4  // of an entry, for the values if they fit, or else for their offset
)

// overflowBytes returns the room that the values take after the directory,
// which is 0 if they fit in their entry. Each array starts at an even offset.
func (f field) overflowBytes() int64 {
	if size := f.count * f.kind.size; size > slotBytes {
		return size + size%2
	}
	return 0
}

// directoryEnd returns the offset that follows the signature, the count of
// fields, their entries, and the link to a next directory.
func directoryEnd(fields []field) int64 {
	return int64(len(signature) + 2 + entryBytes*len(fields) + 4)
}

// headerBytes returns how much writeHeader writes.
func headerBytes(fields []field) int64 {
	size := directoryEnd(fields)
	for _, f := range fields {
		size += f.overflowBytes()
	}
	return size
}

// writeHeader writes all of a TIFF that comes before its pixels.
func writeHeader(w *bufio.Writer, fields []field) error {
	// The writer keeps its first error, and Flush returns it.
	var scratch [8]byte
	put := func(bits uint64, size int64) {
		binary.LittleEndian.PutUint64(scratch[:], bits)
		_, _ = w.Write(scratch[:size])
	}
	putValues := func(f field, room int64) {
		for i := range f.count {
			put(f.bits(i), f.kind.size)
		}
		put(0, room-f.count*f.kind.size)
	}

	_, _ = w.WriteString(signature)
	put(uint64(len(fields)), 2)
	offset := directoryEnd(fields)
	for _, f := range fields {
		put(uint64(f.tag), 2)
		put(uint64(f.kind.code), 2)
		put(uint64(f.count), 4)
		if f.overflowBytes() == 0 {
			putValues(f, slotBytes)
		} else {
			put(uint64(offset), slotBytes)
			offset += f.overflowBytes()
		}
	}
	put(0, 4) // There is no next directory.
	for _, f := range fields {
		if room := f.overflowBytes(); room > 0 {
			putValues(f, room)
		}
	}
	return w.Flush()
}
