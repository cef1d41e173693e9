// Package wire defines what the comparison and its workers say to each other:
// a line of JSON for each request, and one for each reply.
package wire

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/krige/krige/bench"
)

// What a request can ask for.
const (
	Describe = "describe" // the libraries, and the FMA limit
	Prepare  = "prepare"  // make the library's job for a case
	Share    = "share"    // send that job's inputs
	Time     = "time"     // run it for a round
	Peak     = "peak"     // time a round of multiply-adds, in seconds a flop
	Finish   = "finish"   // check it, report its result and drop it
)

// The libraries of the Go worker.
const (
	Krige   = "krige"
	Command = "command" // the program krige
	Gonum   = "gonum"
	Gstat   = "gstat" // through Rscript
)

// The kinds of work that go through the program krige, each from a table file.
const (
	Read    bench.Op = "read"     // read N rows, written with M digits
	ReadFit bench.Op = "read-fit" // read them, and fit them
	Survey  bench.Op = "survey"   // fit M groups of N rows
	Curve   bench.Op = "curve"    // fit N rows, and print the curve at M points of [0, 1]
	Choose  bench.Op = "choose"   // fit the case's file with nothing given
)

// Meuse is ordinary kriging of the Meuse grid from the case's file, at given values.
const Meuse bench.Op = "meuse"

// A Request is sent to a worker.
type Request struct {
	Do, Library string
	Case        bench.Case
	Inputs      *Inputs // if nil, those of the last request that had any
	Least       float64 // the seconds of a round
}

// Inputs are a case's data. krige's worker makes them, and the peers get a copy.
type Inputs struct {
	Kernel          string
	NoiseVar        float64
	Draws           int
	X, Y, Points, B Floats // row by row
	Table           string // the path of a file
}

// A Reply holds Error, or the fields that answer the request.
type Reply struct {
	Error string

	About string
	Limit float64 // flops a second

	Declined     bool // the library cannot do this work
	Flops, Bytes float64

	Inputs Inputs

	Seconds float64

	Values Floats  // an even sample of the result: see [Thin]
	Memory float64 // the growth of the process's peak, in bytes, to the end of the first run
}

// Thin returns every kth value, with k such that at most 2000 remain.
func Thin(values []float64) (kept Floats) {
	for i := 0; i < len(values); i += len(values)/2000 + 1 {
		kept = append(kept, values[i])
	}
	return kept
}

// Floats travel as the base64 of their little-endian bytes, which is quick and
// keeps a NaN.
type Floats []float64

// MarshalText implements [encoding.TextMarshaler].
func (f Floats) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []float64(f))
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *Floats) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	*f = make(Floats, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, []float64(*f))
	return err
}
