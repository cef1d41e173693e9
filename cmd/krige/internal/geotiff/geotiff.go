// Package geotiff writes values on a regular grid as a GeoTIFF, in memory that
// does not grow with the grid.
//
// The file is an uncompressed TIFF of 64-bit floats with north at the top. Each
// point of the grid is the centre of a pixel.
package geotiff

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"
)

// An Axis is N evenly spaced values from First to Last, upwards or downwards.
type Axis struct {
	First, Last float64
	N           int
}

// step returns the width of a cell.
func (a Axis) step() float64 { return math.Abs(a.Last-a.First) / float64(a.N-1) }

// edges returns the outer edges of the lowest and the highest cell.
func (a Axis) edges() (low, high float64) {
	return min(a.First, a.Last) - a.step()/2, max(a.First, a.Last) + a.step()/2
}

// ascending returns the index of the axis's value that has i below it.
func (a Axis) ascending(i int) int {
	if a.First > a.Last {
		return a.N - 1 - i
	}
	return i
}

func (a Axis) check(name string) error {
	low, high := a.edges()
	switch {
	case a.N < 2 || a.First == a.Last:
		return fmt.Errorf("a GeoTIFF needs two or more different values to the %s, to give its cells a size", name)
	case !(high-low <= math.MaxFloat64):
		return fmt.Errorf("a GeoTIFF needs a finite range to the %s", name)
	case low+a.step() == low || high-a.step() == high:
		return fmt.Errorf("the grid's values to the %s are too close to be told apart in a GeoTIFF", name)
	}
	return nil
}

// A Raster describes a file.
type Raster struct {
	East, North Axis
	Bands       []string // the name of each value that a point has

	// WGS84 declares that East is longitude and North is latitude, in degrees.
	// Otherwise the file names no coordinate system.
	WGS84 bool
}

// Check returns the reason why a GeoTIFF cannot hold r, or nil if it can.
func (r Raster) Check() error {
	if err := r.East.check("east"); err != nil {
		return err
	}
	if err := r.North.check("north"); err != nil {
		return err
	}
	if latitude := max(math.Abs(r.North.First), math.Abs(r.North.Last)); r.WGS84 && latitude > 90 {
		return fmt.Errorf("the grid reaches a latitude of %g°, which is beyond the pole", latitude)
	}
	if len(r.Bands) == 0 || len(r.Bands) > math.MaxUint16 {
		return fmt.Errorf("a GeoTIFF holds from 1 to %d bands, not %d", math.MaxUint16, len(r.Bands))
	}
	for _, name := range r.Bands {
		if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("a GeoTIFF's band cannot be named %q", name)
		}
	}
	// TIFF has offsets of 32 bits. The header is sized only for pixels that fit.
	size := float64(r.East.N) * float64(r.North.N) * float64(len(r.Bands)) * valueBytes
	if size > math.MaxUint32 || size+float64(headerBytes(r.fields(0))) > math.MaxUint32 {
		return fmt.Errorf("%d by %d points in %d bands pass a GeoTIFF's limit of 4 GiB; use a coarser grid",
			r.East.N, r.North.N, len(r.Bands))
	}
	return nil
}

// Cell returns the place of the file's pixel i as an index into each axis,
// counted from the axis's First. Pixels run from west to east, in rows from
// north to south.
func (r Raster) Cell(i int) (east, north int) {
	row, column := i/r.East.N, i%r.East.N
	return r.East.ascending(column), r.North.ascending(r.North.N - 1 - row)
}

// A Writer takes the pixels of one file, in the order of [Raster.Cell].
type Writer struct {
	w       *bufio.Writer
	bands   int
	missing int // pixels that are still to come
}

// NewWriter checks r and starts its file. It never seeks, so w may be a pipe.
func NewWriter(w io.Writer, r Raster) (*Writer, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	buffered := bufio.NewWriter(w)
	// The header's size does not depend on the offsets that it holds.
	if err := writeHeader(buffered, r.fields(headerBytes(r.fields(0)))); err != nil {
		return nil, err
	}
	return &Writer{w: buffered, bands: len(r.Bands), missing: r.East.N * r.North.N}, nil
}

// Write adds any number of pixels. It takes one slice of values for each band.
func (w *Writer) Write(bands ...[]float64) error {
	if len(bands) != w.bands {
		return fmt.Errorf("the GeoTIFF has %d bands, not %d", w.bands, len(bands))
	}
	pixels := len(bands[0])
	for _, band := range bands {
		if len(band) != pixels {
			return errors.New("the GeoTIFF's bands differ in length")
		}
	}
	if pixels > w.missing {
		return errors.New("the GeoTIFF was given more pixels than it has")
	}
	w.missing -= pixels
	var pixel []byte
	for i := range pixels {
		pixel = pixel[:0]
		for _, band := range bands {
			pixel = binary.LittleEndian.AppendUint64(pixel, math.Float64bits(band[i]))
		}
		if _, err := w.w.Write(pixel); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the file, and fails if pixels are missing. It does not close the
// underlying writer.
func (w *Writer) Close() error {
	if err := w.w.Flush(); err != nil {
		return err
	}
	if w.missing > 0 {
		return fmt.Errorf("the GeoTIFF lacks its last %d pixels", w.missing)
	}
	return nil
}
