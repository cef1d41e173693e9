package fuzz_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
	"github.com/krige/krige/linalg"
)

// FuzzModelFile replaces one section of a good file, appends any bytes, and
// seals the result with right lengths and checksums. Load must say what is
// wrong with it, or give a sound model.
func FuzzModelFile(f *testing.F) {
	type place struct {
		file    []byte
		section int
	}
	var places []place
	for _, file := range goodFiles(f) {
		for i, s := range sectionsOf(file) {
			f.Add(uint8(len(places)), s.content, []byte{})
			f.Add(uint8(len(places)), garbled(s.content), []byte{})
			places = append(places, place{file, i})
		}
	}
	first := sectionsOf(places[0].file)[0].content
	f.Add(uint8(0), first, section{"note", []byte("skipped")}.appendTo(nil))
	f.Add(uint8(0), []byte{0, 0, 0, 0x7f}, []byte("NEXT\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, index uint8, content, extra []byte) {
		at := places[int(index)%len(places)]
		format := at.file[8]
		var body []byte
		for i, s := range sectionsOf(at.file) {
			if i == at.section {
				s.content = content
			}
			body = s.appendTo(body)
		}
		checkLoad(t, seal(format, append(body, extra...)))
		checkLoad(t, seal(format, extra))
		checkLoad(t, extra)
	})
}

// garbled returns a section's content with a long, unprintable text at its
// start, or in place of the first of its list of texts.
func garbled(content []byte) []byte {
	text := bytes.Repeat([]byte("\x1b[2J\xff"), 400)
	if len(content) < 4 || int64(binary.LittleEndian.Uint32(content)) > int64(len(content)-4) {
		return append(text, content...)
	}
	rest := content[4+binary.LittleEndian.Uint32(content):]
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text, rest)
}

func checkLoad(t *testing.T, file []byte) {
	t.Helper()
	m, _, err := modelfile.Load(t.Context(), bytes.NewReader(file), 16<<20)
	if err == nil {
		data := m.Data()
		if data.X.Rows == 0 {
			data.X = linalg.NewMatrix(1, data.X.Cols)
		}
		data.X.Rows = min(data.X.Rows, 2)
		checkModel(t, m, data.X)
		checkRoundTrip(t, m)
		checkUpdates(t, m, newSource([]byte{whole, 0, whole, 0, whole, 0, whole, 0, whole, 0})) // a y of 0 calls for the reserve
		return
	}
	checkMessage(t, err)
	faults := []error{modelfile.ErrNotModel, modelfile.ErrTruncated, modelfile.ErrAltered, modelfile.ErrNewer}
	var size *gp.SizeError
	if !errors.As(err, &size) && !slices.ContainsFunc(faults, func(fault error) bool { return errors.Is(err, fault) }) {
		t.Fatalf("the error does not say which fault the file has: %v", err)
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

func seal(format byte, body []byte) []byte {
	summed := func(b []byte) []byte { return binary.LittleEndian.AppendUint32(slices.Clip(b), crc32.ChecksumIEEE(b)) }
	preamble := binary.LittleEndian.AppendUint64(append([]byte("\x89KRIGE\r\n"), format, 0, 0, 0), uint64(len(body)))
	return append(summed(preamble), summed(body)...)
}

// goodFiles returns files that between them have both formats and every kind of section.
func goodFiles(t testing.TB) (files [][]byte) {
	for _, name := range []string{"format1.krige", "format2.krige"} {
		file, err := os.ReadFile("../gp/modelfile/testdata/" + name)
		must(t, err)
		files = append(files, file)
	}
	inputs := []gp.Input{lon, lat, category, drift}
	rows := reader{inputs, newSource(nil), newSource(nil), shapes[1], false}
	m, err := fit(t, rows.rows(12), gp.Config{Inputs: inputs, Effort: gp.SingleStart}).Approximate(t.Context(), 4)
	must(t, err)
	members, _ := m.Members()
	var file bytes.Buffer
	must(t, modelfile.Save(&file, members[0], modelfile.Columns{
		X:        []modelfile.Column{{Name: "lon"}, {Position: 2}, {Category: true, Levels: []string{"a", "b"}}, {Drift: true}},
		Notation: modelfile.Notation{Decimal: "comma", Missing: []string{"-99"}},
	}))
	if !bytes.Equal(seal(2, file.Bytes()[24:file.Len()-4]), file.Bytes()) {
		t.Fatal("seal does not write what Save does")
	}
	return append(files, file.Bytes())
}

func sectionsOf(file []byte) (sections []section) {
	for body := file[24 : len(file)-4]; len(body) > 0; {
		end := 12 + binary.LittleEndian.Uint64(body[4:])
		sections, body = append(sections, section{string(body[:4]), body[12:end]}), body[end:]
	}
	return sections
}

// TestFileWithAnExtremeNumber puts each special number in each place of what
// learning found. Random bytes would seldom make one.
func TestFileWithAnExtremeNumber(t *testing.T) {
	if testing.Short() {
		t.Skip("loads thousands of files")
	}
	for _, file := range goodFiles(t) {
		for _, s := range sectionsOf(file) {
			if !slices.Contains([]string{"MEMB", "OUTL", "SPAN", "MERI", "NOIS", "JITR"}, s.tag) {
				continue
			}
			for number := range slices.Chunk(s.content, 8) {
				before := slices.Clone(number)
				for _, v := range specials {
					binary.LittleEndian.PutUint64(number, math.Float64bits(v))
					checkLoad(t, seal(file[8], file[24:len(file)-4]))
				}
				copy(number, before)
			}
		}
	}
}
