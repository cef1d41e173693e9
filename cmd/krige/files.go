package main

import (
	"context"
	"io"
	"io/fs"
	"os"

	"github.com/krige/krige/cmd/krige/internal/safefile"
)

// standardStream is the file name for standard input or output.
const standardStream = "-"

// open opens an input file.
func (e *env) open(path string) (io.ReadCloser, error) {
	if path == standardStream {
		return io.NopCloser(e.stdin), nil
	}
	return safefile.Open(path)
}

// stat describes an input file, or returns nil. Any error is reported when the file is opened.
func (e *env) stat(path string) fs.FileInfo {
	if path == standardStream {
		return e.stdinFile
	}
	info, _ := os.Stat(path)
	return info
}

// sourceName is what messages call an input file.
func sourceName(path string) string {
	if path == standardStream {
		return "standard input"
	}
	return path
}

// outputs are the files that a command will write. Each is checked when it is
// added, so that a bad name is refused before any long work.
type outputs struct {
	env    *env
	inputs []fs.FileInfo
	added  []*output

	stdoutOwner string // the flag that has taken standard output
}

// An output is a file that a flag names.
type output struct {
	env    *env
	flag   string
	target *safefile.Target // nil for standard output
}

// newOutputs starts a set of outputs, none of which may replace an input.
func newOutputs(env *env, inputs ...string) *outputs {
	o := &outputs{env: env}
	for _, path := range inputs {
		if info := env.stat(path); info != nil {
			o.inputs = append(o.inputs, info)
		}
	}
	return o
}

// add checks the file that a flag names. It returns nil if path is empty.
func (o *outputs) add(flag, path string) (*output, error) {
	if path == "" {
		return nil, nil
	}
	out := &output{env: o.env, flag: flag}
	if path != standardStream {
		o.env.catchSignals()
		target, err := safefile.New(path)
		if err != nil {
			return nil, err
		}
		for _, input := range o.inputs {
			if target.Replaces(input) {
				return nil, usagef("%s %s would replace the input; choose another name", flag, path)
			}
		}
		if !target.Replaces(o.env.stdoutFile) {
			out.target = target
		}
	}
	if out.target == nil {
		if o.stdoutOwner != "" {
			return nil, usagef("%s and %s both write to standard output", o.stdoutOwner, flag)
		}
		o.stdoutOwner = flag
		return out, nil
	}
	for _, other := range o.added {
		if out.target.Collides(other.target) {
			return nil, usagef("%s and %s both name %s", other.flag, flag, path)
		}
	}
	o.added = append(o.added, out)
	return out, nil
}

// write replaces the file by what fill writes, or else leaves it as it was.
// For a nil output it does nothing.
func (o *output) write(ctx context.Context, fill func(io.Writer) error) error {
	switch {
	case o == nil:
		return nil
	case o.target == nil:
		return fill(o.env.stdout)
	}
	return o.target.Write(ctx, fill)
}
