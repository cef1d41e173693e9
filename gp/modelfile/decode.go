package modelfile

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
)

// maxSections is room for a column for each of the most inputs that a model can
// have, and as many other sections.
const maxSections = 2_000_000

var (
	errLength  = errors.New("its length is wrong")
	errUnknown = errors.New("it is unknown")
)

// A decoder gathers the sections of a file.
type decoder struct {
	snapshot gp.Snapshot
	columns  Columns

	// The latest form, which the sections after it describe further.
	role string
	form gp.Member
}

// required lists the sections that a file of each format must have.
var required = [format + 1][]string{
	1: {tagInputs, tagMean, tagAskedKernel, tagAskedNoise, tagX, tagY, tagKernel, tagNoise, tagJitter},
	2: {tagInputs, tagMean, tagAskedKernel, tagAskedNoise, tagX, tagY, tagSettings, tagMember},
}

// repeatable lists the sections that may stand more than once.
var repeatable = []string{tagWarning, tagXColumn, tagLevels, tagInput, tagPrior, tagForm, tagOutliers, tagSpans, tagMember}

// decode reads the body of a file. What only gp can judge, it leaves to gp.
func decode(body []byte, version uint32) (gp.Snapshot, Columns, error) {
	var d decoder
	if version == 1 {
		d.snapshot.Config.Estimate = gp.MaxLikelihood // the only one that it knew
	}
	if err := d.sections(body, version); err != nil {
		return gp.Snapshot{}, Columns{}, err
	}
	data := &d.snapshot.Data
	data.X.Rows, data.X.Stride = len(data.Y), data.X.Cols
	if int64(len(data.X.Data)) != int64(data.X.Rows)*int64(data.X.Cols) {
		return gp.Snapshot{}, Columns{}, because(ErrAltered, "its counts of x and y values disagree")
	}
	if err := d.columns.check(data.X.Cols); err != nil {
		return gp.Snapshot{}, Columns{}, because(ErrAltered, err.Error())
	}
	return d.snapshot, d.columns, nil
}

func (d *decoder) sections(body []byte, version uint32) error {
	seen := map[string]bool{}
	for count := 0; len(body) > 0; count++ {
		if count == maxSections {
			return because(ErrAltered, "it has over "+strconv.Itoa(maxSections)+" sections")
		}
		if len(body) < headSize || binary.LittleEndian.Uint64(body[4:]) > uint64(len(body)-headSize) {
			return because(ErrAltered, "a section runs past its end")
		}
		tag, end := string(body[:4]), headSize+int(binary.LittleEndian.Uint64(body[4:]))
		err := d.section(tag, body[headSize:end])
		switch unknown := errors.Is(err, errUnknown); {
		case unknown && 'a' <= tag[0] && tag[0] <= 'z':
		case unknown:
			return because(ErrNewer, "it has the section "+strconv.Quote(tag))
		case err != nil:
			return because(ErrAltered, "section "+tag+": "+err.Error())
		case seen[tag] && !slices.Contains(repeatable, tag):
			return because(ErrAltered, "section "+tag+" stands twice")
		default:
			seen[tag] = true
		}
		body = body[end:]
	}
	for _, tag := range required[version] {
		if !seen[tag] {
			return because(ErrAltered, "section "+tag+" is missing")
		}
	}
	return nil
}

func (d *decoder) section(tag string, content []byte) (err error) {
	s := &d.snapshot
	switch tag {
	case tagInputs:
		s.Data.X.Cols, err = decodeCount(content)
	case tagX:
		s.Data.X.Data, err = decodeNumbers(content)
	case tagY:
		s.Data.Y, err = decodeNumbers(content)
	case tagYErr:
		s.Data.YErr, err = decodeNumbers(content)
	case tagMean:
		s.Config.Mean, err = gp.ParseMean(string(content))
	case tagKernel:
		s.Kernel, err = kernels.Parse(string(content))
	case tagNoise:
		s.NoiseVar, err = decodeNumber(content)
	case tagJitter:
		s.Jitter, err = decodeNumber(content)
	case tagMeridian:
		s.Meridian = new(float64)
		*s.Meridian, err = decodeNumber(content)
	case tagAskedKernel:
		s.Config.Kernel, err = kernels.Parse(string(content))
	case tagAskedNoise:
		s.Config.NoiseVar, err = decodeNoise(content)
	case tagSettings, tagInput, tagPrior:
		err = d.settingsSection(tag, content)
	case tagForm, tagOutliers, tagSpans, tagMember, tagIntervals, tagDraws:
		err = d.memberSection(tag, content)
	case tagKinds:
		var kinds []string
		kinds, err = decodeTexts(content)
		for _, kind := range kinds {
			s.WarningKinds = append(s.WarningKinds, gp.WarningKind(kind))
		}
	case tagWarning:
		s.Warnings = append(s.Warnings, string(content))
	case tagXColumn:
		var column Column
		column, err = decodeColumn(content)
		d.columns.X = append(d.columns.X, column)
	case tagLevels:
		last := len(d.columns.X) - 1
		if last < 0 || d.columns.X[last].Levels != nil {
			return errors.New("it follows no column of its own")
		}
		d.columns.X[last].Levels, err = decodeTexts(content)
	case tagNotation:
		d.columns.Notation, err = decodeNotation(content)
	case tagYColumn:
		d.columns.Y, err = decodeColumn(content)
	case tagYErrColumn:
		d.columns.YErr, err = decodeColumn(content)
	default:
		err = errUnknown
	}
	return err
}

func decodeCount(b []byte) (int, error) {
	if len(b) != 4 {
		return 0, errLength
	}
	n := binary.LittleEndian.Uint32(b)
	if n > math.MaxInt32 {
		return 0, errors.New("its count is too large")
	}
	return int(n), nil
}

func decodeNumber(b []byte) (float64, error) {
	if len(b) != 8 {
		return 0, errLength
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(b)), nil
}

func decodeNumbers(b []byte) ([]float64, error) {
	if len(b)%8 != 0 {
		return nil, errLength
	}
	values := make([]float64, len(b)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(b[8*i:]))
	}
	return values, nil
}

func decodeNoise(b []byte) (kernels.Param, error) {
	k, err := kernels.Parse(string(b))
	white, ok := k.(kernels.White)
	if err == nil && !ok {
		err = errors.New("it is no white kernel")
	}
	return white.Variance, err
}

func decodeColumn(b []byte) (Column, error) {
	if len(b) < 5 {
		return Column{}, errLength
	}
	position, err := decodeCount(b[:4])
	return Column{
		Name: string(b[5:]), Position: position,
		Date: b[4]&dateFlag != 0, Drift: b[4]&driftFlag != 0, Category: b[4]&categoryFlag != 0,
	}, err
}

func decodeTexts(b []byte) (texts []string, err error) {
	for len(b) > 0 {
		length, err := decodeCount(b[:min(4, len(b))])
		if err != nil || length > len(b)-4 {
			return nil, errLength
		}
		texts, b = append(texts, string(b[4:4+length])), b[4+length:]
	}
	return texts, nil
}

func decodeNotation(b []byte) (Notation, error) {
	texts, err := decodeTexts(b)
	if err != nil || len(texts) < 3 {
		return Notation{}, errLength
	}
	return Notation{Decimal: texts[0], Dates: texts[1], Comment: texts[2], Missing: append([]string(nil), texts[3:]...)}, nil
}
