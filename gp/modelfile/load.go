package modelfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"

	"github.com/krige/krige/gp"
)

// Load reads r to its end, and returns the model and the columns that [Save]
// wrote. The model predicts as the saved one did, and has its warnings. Its
// Relearn learns what the first fit learned.
//
// maxBytes is the model's [gp.Config] MaxBytes, and limits Load as well. Memory
// is taken as bytes arrive, never on the word of the file.
func Load(ctx context.Context, r io.Reader, maxBytes int64) (*gp.Model, Columns, error) {
	switch {
	case ctx == nil || r == nil:
		return nil, Columns{}, errors.New("modelfile: the context or the reader is nil")
	case maxBytes < 0:
		return nil, Columns{}, errors.New("modelfile: maxBytes is negative")
	}
	version, length, err := readPreamble(r)
	if err != nil {
		return nil, Columns{}, err
	}
	body, err := readBody(ctx, r, length, maxBytes)
	if err != nil {
		return nil, Columns{}, err
	}
	snapshot, columns, err := decode(body, version)
	if err != nil {
		return nil, Columns{}, err
	}
	snapshot.Config.MaxBytes = maxBytes
	m, err := gp.Restore(ctx, snapshot)
	var size *gp.SizeError
	switch {
	case err == nil:
		return m, columns, nil
	case errors.As(err, &size), errors.Is(err, ctx.Err()):
		return nil, Columns{}, err
	}
	return nil, Columns{}, because(ErrAltered, strings.TrimPrefix(err.Error(), "gp: "))
}

// readPreamble returns the format and the length of the body. The preamble has a checksum of
// its own, so that an altered length or format passes for no other fault.
func readPreamble(r io.Reader) (version uint32, length uint64, err error) {
	var preamble [preambleSize]byte
	n, err := io.ReadFull(r, preamble[:])
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return 0, 0, err
	case n == 0:
		return 0, 0, because(ErrNotModel, "it is empty")
	case !strings.HasPrefix(magic, string(preamble[:min(n, len(magic))])):
		return 0, 0, ErrNotModel
	case n < preambleSize:
		return 0, 0, ErrTruncated
	case !checksumHolds(preamble[:]):
		return 0, 0, because(ErrAltered, "its preamble fails the checksum")
	}
	switch version = binary.LittleEndian.Uint32(preamble[formatAt:]); {
	case version > format:
		return 0, 0, because(ErrNewer, fmt.Sprintf("it has format %d, and this version reads up to format %d", version, format))
	case version == 0:
		return 0, 0, because(ErrAltered, "there is no format 0")
	}
	return version, binary.LittleEndian.Uint64(preamble[lengthAt:]), nil
}

func readBody(ctx context.Context, r io.Reader, length uint64, maxBytes int64) ([]byte, error) {
	const (
		copies = 3       // the bytes, their numbers, and the model's copy of those
		piece  = 4 << 20 // read between looks at ctx
	)
	if limit := min(cmp.Or(maxBytes, gp.DefaultMaxBytes), math.MaxInt); length > uint64(limit/copies) {
		return nil, &gp.SizeError{
			Need: copies * int64(min(length, math.MaxInt64/copies)), Limit: limit,
			Work: "reading the model file", Advice: "fit a model of fewer rows",
		}
	}
	var file bytes.Buffer
	want := int64(length) + checksumSize
	// One byte more than is wanted shows whether the file ends where it should.
	for left := want + 1; left > 0; left -= piece {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		_, err := io.CopyN(&file, r, min(left, piece))
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	switch got := int64(file.Len()); {
	case got < want:
		return nil, because(ErrTruncated, fmt.Sprintf("it has %d of its %d bytes", int64(preambleSize)+got, int64(preambleSize)+want))
	case got > want:
		return nil, because(ErrAltered, "more follows its end")
	case !checksumHolds(file.Bytes()):
		return nil, because(ErrAltered, "it fails the checksum")
	}
	return file.Bytes()[:length], nil
}

// checksumHolds reports whether b ends with the checksum of what comes before.
func checksumHolds(b []byte) bool {
	end := len(b) - checksumSize
	return crc32.ChecksumIEEE(b[:end]) == binary.LittleEndian.Uint32(b[end:])
}

// A fault is one of the package's errors, with its reason.
type fault struct {
	kind   error
	reason string
}

func because(kind error, reason string) error { return &fault{kind, reason} }

func (f *fault) Error() string { return f.kind.Error() + ": " + f.reason }
func (f *fault) Unwrap() error { return f.kind }
