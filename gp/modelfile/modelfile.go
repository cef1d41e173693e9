// Package modelfile writes a fitted model to a file, and reads it back.
//
// A file holds the data and the values of a model to the last bit, but not its
// factorisation, so it is small and the same on every platform. Loading learns
// nothing: it costs a fit with every value given for each member.
// docs/modelfile.md defines the format.
package modelfile

import "errors"

// The errors of [Load] wrap one of these if the fault is in the file.
var (
	ErrNotModel  = errors.New("modelfile: not a krige model file")
	ErrTruncated = errors.New("modelfile: the model file is truncated")
	ErrAltered   = errors.New("modelfile: the model file is altered or damaged")
	ErrNewer     = errors.New("modelfile: the model file needs a newer version of krige")
)

// Columns says where in a table a model's data came from, so that later tables
// can be read the same way. The zero value says nothing.
type Columns struct {
	X        []Column // none, or one for each input
	Y, YErr  Column
	Notation Notation
}

// Notation says how a table was written, in the words of the command's flags.
// An empty field says nothing.
type Notation struct {
	Decimal string   // "point" or "comma"
	Dates   string   // "dmy", "mdy", "ymd" or "number"
	Comment string   // "#" or "none"
	Missing []string // marks of a missing value, or "none"
}

// A Column is one column of a table.
type Column struct {
	Name     string // any bytes
	Position int    // counted from 1, or 0 if unknown
	Date     bool   // its values are days since 1970-01-01

	Drift    bool     // it is an input that only the mean sees
	Category bool     // it is an input whose values are indexes into Levels
	Levels   []string // the labels of a category
}

const (
	format = 2

	// The first byte is no ASCII, and the last two change if line ends do.
	magic = "\x89KRIGE\r\n"

	// The preamble is the magic, the format, the body's length and a checksum.
	formatAt     = len(magic)
	lengthAt     = formatAt + 4
	checksumAt   = lengthAt + 8
	preambleSize = checksumAt + checksumSize

	checksumSize = 4
	headSize     = 4 + 8 // of a section: its tag and its length
)

// The tags of the sections. A reader may skip one that it does not know only if
// its first letter is small.
const (
	tagInputs = "INPS"
	tagX      = "XVAL"
	tagY      = "YVAL"
	tagYErr   = "YERR"
	tagMean   = "MEAN"

	tagAskedKernel = "ASKK"
	tagAskedNoise  = "ASKN"
	tagSettings    = "CONF"
	tagInput       = "INPT"
	tagPrior       = "PRIO"
	tagMeridian    = "MERI"

	tagForm      = "FORM"
	tagOutliers  = "OUTL"
	tagSpans     = "SPAN"
	tagMember    = "MEMB"
	tagIntervals = "INTV"
	tagDraws     = "DRAW"

	// Format 1 has these in place of members.
	tagKernel = "KERN"
	tagNoise  = "NOIS"
	tagJitter = "JITR"

	tagWarning    = "warn"
	tagKinds      = "wknd"
	tagXColumn    = "colx"
	tagYColumn    = "coly"
	tagYErrColumn = "cole"
	tagLevels     = "levl"
	tagNotation   = "nota"
)

// The bits of a column's flags.
const (
	dateFlag = 1 << iota
	driftFlag
	categoryFlag
)
