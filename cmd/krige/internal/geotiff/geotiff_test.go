package geotiff

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (a Axis) at(i int) float64 { return a.First + (a.Last-a.First)/float64(a.N-1)*float64(i) }

// encode writes a file of two bands, which hold each point's own coordinates.
func encode(t *testing.T, r Raster) []byte {
	t.Helper()
	var file bytes.Buffer
	w, err := NewWriter(&file, r)
	must(t, err)
	var easts, norths []float64
	for i := range r.East.N * r.North.N {
		east, north := r.Cell(i)
		easts, norths = append(easts, r.East.at(east)), append(norths, r.North.at(north))
	}
	must(t, w.Write(easts[:3], norths[:3]))
	must(t, w.Write(easts[3:], norths[3:]))
	must(t, w.Close())
	return file.Bytes()
}

// readDirectory returns the values of each tag. It shares no code or constant
// with the writer.
func readDirectory(t *testing.T, file []byte) map[uint16][]float64 {
	t.Helper()
	le := binary.LittleEndian
	if string(file[:2]) != "II" || le.Uint16(file[2:]) != 42 {
		t.Fatalf("the file starts with %q", file[:4])
	}
	directory, tags, last := file[le.Uint32(file[4:]):], map[uint16][]float64{}, uint16(0)
	for entry := range slices.Chunk(directory[2:2+12*le.Uint16(directory)], 12) {
		tag, count, data := le.Uint16(entry), int(le.Uint32(entry[4:])), entry[8:]
		size := map[uint16]int{2: 1, 3: 2, 4: 4, 12: 8}[le.Uint16(entry[2:])]
		if tag <= last || count == 0 || count*size > 4 && le.Uint32(data)%2 != 0 {
			t.Errorf("tag %d is out of order, empty or at an odd offset", tag)
		}
		if last = tag; count*size > 4 {
			data = file[le.Uint32(data):]
		}
		for value := range slices.Chunk(data[:count*size], size) {
			bits := le.Uint64(slices.Concat(value, make([]byte, 8)))
			if size == 8 {
				tags[tag] = append(tags[tag], math.Float64frombits(bits))
			} else {
				tags[tag] = append(tags[tag], float64(bits))
			}
		}
	}
	return tags
}

// The coordinates are multiples of powers of two, so nothing is rounded.
func TestEachPixelLiesAtItsPoint(t *testing.T) {
	for _, axes := range [][2]Axis{
		{{10, 13, 4}, {-1, 0, 3}},
		{{13, 10, 4}, {-1, 0, 3}},
		{{10, 13, 4}, {0, -1, 3}},
		{{13, 10, 2}, {0, -1, 2}},
		{{0, 25, 101}, {0, 50, 101}}, // The last of three strips is short.
		{{0, 5000, 5001}, {7, 5, 3}}, // A row is longer than a strip.
	} {
		file := encode(t, Raster{East: axes[0], North: axes[1], Bands: []string{"e", "n"}})
		tags := readDirectory(t, file)
		width, height, scale, tie := int(tags[256][0]), int(tags[257][0]), tags[33550], tags[33922]
		if width != axes[0].N || height != axes[1].N || scale[0] <= 0 || scale[1] <= 0 {
			t.Fatalf("%v gave %d by %d pixels of size %v", axes, width, height, scale)
		}
		var got, want []float64
		for i, offset := range tags[273] {
			if row := i * int(tags[278][0]); len(got) != 2*width*row {
				t.Errorf("%v: strip %d does not start at row %d", axes, i, row)
			}
			for value := range slices.Chunk(file[int(offset):int(offset+tags[279][i])], 8) {
				got = append(got, math.Float64frombits(binary.LittleEndian.Uint64(value)))
			}
		}
		for i := range width * height {
			column, row := float64(i%width)+0.5, float64(i/width)+0.5
			want = append(want, tie[3]+(column-tie[0])*scale[0], tie[4]-(row-tie[1])*scale[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v: the pixels start with %v, want %v", axes, got[:8], want[:8])
		}
	}
}

func TestBandsAndCoordinateSystem(t *testing.T) {
	r := Raster{East: Axis{-180, 180, 3}, North: Axis{-90, 90, 3}, Bands: []string{"mean", "a<b"}}
	if keys := readDirectory(t, encode(t, r))[34735]; keys != nil {
		t.Errorf("a plane has the keys %v", keys)
	}
	r.WGS84 = true
	file := encode(t, r)
	tags := readDirectory(t, file)
	for tag, want := range map[uint16][]float64{
		258: {64, 64}, 277: {2}, 338: {0}, 339: {3, 3},
		34735: {1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326},
	} {
		if !slices.Equal(tags[tag], want) {
			t.Errorf("tag %d is %v, want %v", tag, tags[tag], want)
		}
	}
	for _, want := range []string{`sample="0" role="description">mean<`, `sample="1" role="description">a&amp;lt;b<`} {
		if !bytes.Contains(file, []byte(want)) {
			t.Errorf("the file lacks %s", want)
		}
	}
}

func TestRefusesWhatTheFormatCannotHold(t *testing.T) {
	usual, one := Axis{0, 1, 2}, []string{"v"}
	for _, test := range []struct {
		Raster
		reason string
	}{
		{Raster{East: Axis{0, 1, 1}, North: usual, Bands: one}, "different values to the east"},
		{Raster{East: usual, North: Axis{3, 3, 5}, Bands: one}, "different values to the north"},
		{Raster{East: Axis{0, math.NaN(), 2}, North: usual, Bands: one}, "finite"},
		{Raster{East: Axis{0, math.MaxFloat64, 2}, North: usual, Bands: one}, "finite"},
		{Raster{East: Axis{1e16, 1e16 + 2, 100}, North: usual, Bands: one}, "too close"},
		{Raster{East: usual, North: Axis{-91, 0, 2}, Bands: one, WGS84: true}, "pole"},
		{Raster{East: usual, North: usual}, "bands, not 0"},
		{Raster{East: usual, North: usual, Bands: make([]string, 1<<16)}, "bands, not 65536"},
		{Raster{East: usual, North: usual, Bands: []string{"a\x00"}}, "named"},
		{Raster{East: Axis{0, 1, math.MaxInt32}, North: Axis{0, 1, math.MaxInt32}, Bands: one}, "4 GiB"},
		{Raster{East: Axis{0, 1, 1<<28 - 1}, North: usual, Bands: one}, "4 GiB"}, // Only the header is too much.
	} {
		var file bytes.Buffer
		if _, err := NewWriter(&file, test.Raster); err == nil || !strings.Contains(err.Error(), test.reason) || file.Len() > 0 {
			t.Errorf("got %v and %d bytes, want a refusal with %q", err, file.Len(), test.reason)
		}
	}
}

func TestWriterReportsFaults(t *testing.T) {
	r := Raster{East: Axis{0, 1, 2}, North: Axis{0, 1, 2}, Bands: []string{"a", "b"}}
	w, err := NewWriter(io.Discard, r)
	must(t, err)
	v := make([]float64, 5)
	for i, err := range []error{w.Write(v[:1]), w.Write(v[:1], v[:2]), w.Write(v, v), w.Close()} {
		if err == nil {
			t.Errorf("wrong call %d passed", i)
		}
	}

	// A reader that leaves after the header makes the pixels fail.
	reader, writer := io.Pipe()
	go func() {
		_, err := io.CopyN(io.Discard, reader, headerBytes(r.fields(0)))
		reader.CloseWithError(err)
	}()
	w, err = NewWriter(writer, r)
	must(t, err)
	if err := errors.Join(w.Write(v[:4], v[:4]), w.Close()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a closed pipe gave %v", err)
	}
}

func TestMemoryDoesNotGrowWithTheGrid(t *testing.T) {
	// One list of this file's strips would take 240 kB, and a row 66 kB.
	r := Raster{East: Axis{0, 1, 8200}, North: Axis{0, 1, 60_000}, Bands: []string{"v"}}
	row := make([]float64, r.East.N)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	w, err := NewWriter(io.Discard, r)
	must(t, err)
	for range 20 {
		must(t, w.Write(row))
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 32<<10 {
		t.Errorf("writing allocated %d bytes", used)
	}
}
