package fuzz_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
	"github.com/krige/krige/kernels"
)

// FuzzModelFile replaces one section of a good file, appends any bytes, and
// seals the result with right lengths and checksums. Load must say what is
// wrong with it, or give a sound model.
func FuzzModelFile(f *testing.F) {
	sections := goodSections(f)
	for i, s := range sections {
		f.Add(uint8(i), s.content, []byte{})
	}
	f.Add(uint8(0), sections[0].content, section{"note", []byte("skipped")}.appendTo(nil))
	f.Add(uint8(0), []byte{0, 0, 0, 0x7f}, []byte("NEXT\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, index uint8, content, extra []byte) {
		var body []byte
		for i, s := range sections {
			if i == int(index)%len(sections) {
				s.content = content
			}
			body = s.appendTo(body)
		}
		checkLoad(t, seal(append(body, extra...)))
		checkLoad(t, seal(extra))
		checkLoad(t, extra)
	})
}

func checkLoad(t *testing.T, file []byte) {
	t.Helper()
	m, _, err := modelfile.Load(t.Context(), bytes.NewReader(file), 16<<20)
	if err == nil {
		_, inputs := m.Dims()
		checkModel(t, m, matrixOf(2, inputs, newSource(nil).float))
		checkRoundTrip(t, m)
		return
	}
	checkMessage(t, err)
	faults := []error{modelfile.ErrNotModel, modelfile.ErrTruncated, modelfile.ErrAltered, modelfile.ErrNewer}
	var size *gp.SizeError
	if !errors.As(err, &size) && !slices.ContainsFunc(faults, func(fault error) bool { return errors.Is(err, fault) }) {
		t.Fatalf("the error does not say which fault the file has: %v", err)
	}
}

// checkRoundTrip wants saving and loading to keep the bits of data and values.
func checkRoundTrip(t *testing.T, m *gp.Model) {
	t.Helper()
	var file bytes.Buffer
	must(t, modelfile.Save(&file, m, modelfile.Columns{}))
	loaded, _, err := modelfile.Load(t.Context(), &file, 0)
	if err != nil {
		t.Fatalf("%v: %v", m.Snapshot(), err)
	}
	numbers := func(m *gp.Model) []float64 {
		d := m.Data()
		return slices.Concat(d.X.Data, d.Y, d.YErr, []float64{m.NoiseVar()})
	}
	if loaded.Kernel() != m.Kernel() || loaded.Mean() != m.Mean() || !sameBits(numbers(loaded), numbers(m)) {
		t.Fatalf("%v with %v loads as %v with %v", m.Kernel(), numbers(m), loaded.Kernel(), numbers(loaded))
	}
}

// The layout below is that of docs/modelfile.md.

type section struct {
	tag     string
	content []byte
}

func (s section) appendTo(body []byte) []byte {
	return append(binary.LittleEndian.AppendUint64(append(body, s.tag...), uint64(len(s.content))), s.content...)
}

func seal(body []byte) []byte {
	summed := func(b []byte) []byte { return binary.LittleEndian.AppendUint32(slices.Clip(b), crc32.ChecksumIEEE(b)) }
	preamble := binary.LittleEndian.AppendUint64([]byte("\x89KRIGE\r\n\x02\x00\x00\x00"), uint64(len(body)))
	return append(summed(preamble), summed(body)...)
}

// goodSections takes apart the file of a model that has every kind of section.
func goodSections(f *testing.F) []section {
	s := newSource(nil)
	data := gp.Data{X: matrixOf(5, 2, s.float), Y: matrixOf(5, 1, s.float).Data, YErr: []float64{0, 1, 0.5, 0, 2}}
	m, err := gp.Restore(f.Context(), gp.Snapshot{
		Data:     data,
		Config:   gp.Config{Kernel: parse(f, "se(length=2) + linear"), Mean: gp.Linear, NoiseVar: kernels.Range(0.1, 1)},
		Kernel:   parse(f, "se(variance=3, length=2) + linear(variance=0.5)"),
		NoiseVar: 0.25, Warnings: []string{"too few points"},
	})
	must(f, err)
	var file bytes.Buffer
	must(f, modelfile.Save(&file, m, modelfile.Columns{X: []modelfile.Column{{Name: "day", Date: true}, {Position: 2}}}))
	var sections []section
	body := file.Bytes()[24 : file.Len()-4]
	if !bytes.Equal(seal(body), file.Bytes()) {
		f.Fatal("seal does not write what Save does")
	}
	for len(body) > 0 {
		end := 12 + binary.LittleEndian.Uint64(body[4:])
		sections, body = append(sections, section{string(body[:4]), body[12:end]}), body[end:]
	}
	return sections
}
