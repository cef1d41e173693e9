package modelfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
)

// Save writes m to w, with the columns that its data came from. The same model
// gives the same bytes.
//
// It refuses a model that holds a Go function, and then writes nothing.
func Save(w io.Writer, m *gp.Model, c Columns) error {
	s := m.Snapshot()
	switch {
	case w == nil:
		return errors.New("modelfile: the writer is nil")
	case s.Kernel == nil:
		return errors.New("modelfile: the model is not fitted")
	}
	if err := cmp.Or(checkPortable(&s), c.check(s.Data.X.Cols)); err != nil {
		return fmt.Errorf("modelfile: cannot save the model: %w", err)
	}
	_, err := w.Write(encode(&s, c))
	return err
}

// checkPortable refuses a model that text and numbers cannot describe.
func checkPortable(s *gp.Snapshot) error {
	const cannot = " holds a Go function, which no file can"
	if _, ok := s.Config.Mean.(gp.MeanFunc); ok {
		return errors.New("its gp.MeanFunc" + cannot)
	}
	if name := ownKernel(s.Kernel); name != "" {
		return errors.New("its " + name + cannot)
	}
	_, err := kernels.Parse(s.Kernel.String()) // which limits the length
	return err
}

// ownKernel returns the type of the first user's own kernel in k, if any.
func ownKernel(k kernels.Kernel) string {
	switch k.(type) {
	case kernels.Radial:
		return "kernels.Radial"
	case kernels.Func:
		return "kernels.Func"
	}
	for _, parts := range [][]kernels.Kernel{kernels.Terms(k), kernels.Factors(k)} {
		for i := 0; len(parts) > 1 && i < len(parts); i++ {
			if name := ownKernel(parts[i]); name != "" {
				return name
			}
		}
	}
	return ""
}

func (c *Columns) check(inputs int) error {
	if len(c.X) != 0 && len(c.X) != inputs {
		return fmt.Errorf("the count of x columns is %d, but that of inputs %d", len(c.X), inputs)
	}
	for _, column := range slices.Concat(c.X, []Column{c.Y, c.YErr}) {
		if column.Position < 0 || column.Position > math.MaxInt32 {
			return fmt.Errorf("a column has the position %d", column.Position)
		}
	}
	return nil
}

func encode(s *gp.Snapshot, c Columns) []byte {
	d := &s.Data
	file := make(sections, preambleSize, 1024+8*(len(d.X.Data)+len(d.Y)+len(d.YErr)))
	file.add(tagInputs, binary.LittleEndian.AppendUint32(nil, uint32(d.X.Cols)))
	file.add(tagMean, []byte(s.Config.Mean.String()))
	file.add(tagAskedKernel, []byte(s.Config.Kernel.String()))
	file.add(tagAskedNoise, []byte(kernels.White{Variance: s.Config.NoiseVar}.String()))
	file.addSettings(s)
	file.addMembers(s)
	var kinds []string
	for i, warning := range s.Warnings {
		file.add(tagWarning, []byte(warning))
		kinds = append(kinds, string(s.WarningKinds[i]))
	}
	if kinds != nil {
		file.addTexts(tagKinds, kinds)
	}
	for _, column := range c.X {
		file.addColumn(tagXColumn, column)
		if len(column.Levels) > 0 {
			file.addTexts(tagLevels, column.Levels)
		}
	}
	file.addColumn(tagYColumn, c.Y)
	file.addColumn(tagYErrColumn, c.YErr)
	if n := c.Notation; n.Decimal+n.Dates+n.Comment != "" || len(n.Missing) > 0 {
		file.addTexts(tagNotation, append([]string{n.Decimal, n.Dates, n.Comment}, n.Missing...))
	}
	file.addNumbers(tagX, d.X.Data...)
	file.addNumbers(tagY, d.Y...)
	if d.YErr != nil {
		file.addNumbers(tagYErr, d.YErr...)
	}
	return seal(file, format)
}

// seal fills in the preamble, for which file has room, and adds the checksum.
func seal(file []byte, format uint32) []byte {
	body := file[preambleSize:]
	copy(file, magic)
	binary.LittleEndian.PutUint32(file[formatAt:], format)
	binary.LittleEndian.PutUint64(file[lengthAt:], uint64(len(body)))
	binary.LittleEndian.PutUint32(file[checksumAt:], crc32.ChecksumIEEE(file[:checksumAt]))
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(body))
}

// sections is a file in the making.
type sections []byte

func (s *sections) begin(tag string, length int) {
	*s = binary.LittleEndian.AppendUint64(append(slices.Grow(*s, headSize+length+checksumSize), tag...), uint64(length))
}

func (s *sections) add(tag string, content []byte) {
	s.begin(tag, len(content))
	*s = append(*s, content...)
}

func (s *sections) addNumbers(tag string, values ...float64) {
	s.begin(tag, 8*len(values))
	b := *s
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(v))
	}
	*s = b
}

func (s *sections) addTexts(tag string, texts []string) {
	var content []byte
	for _, text := range texts {
		content = append(binary.LittleEndian.AppendUint32(content, uint32(len(text))), text...)
	}
	s.add(tag, content)
}

func (s *sections) addColumn(tag string, c Column) {
	var flags byte
	if c.Date {
		flags |= dateFlag
	}
	if c.Drift {
		flags |= driftFlag
	}
	if c.Category {
		flags |= categoryFlag
	}
	content := binary.LittleEndian.AppendUint32(nil, uint32(c.Position))
	s.add(tag, append(append(content, flags), c.Name...))
}
