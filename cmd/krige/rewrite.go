package main

import (
	"context"

	"github.com/krige/krige/cmd/krige/internal/safefile"
)

// rewriteModel loads the model at path under a lock, lets change alter it, and
// writes it back. If change fails, the file stays as it was.
func rewriteModel(ctx context.Context, env *env, path string, maxBytes int64, change func(*model) error) error {
	env.catchSignals()
	file, err := safefile.Lock(ctx, path, func() {
		env.notef("waiting for another add to finish with %s", path)
	})
	if err != nil {
		return err
	}
	defer file.Unlock()
	m, err := readModel(ctx, env, file.Content, path, maxBytes)
	if err != nil {
		return err
	}
	if err := change(m); err != nil {
		return err
	}
	return file.Write(ctx, m.save)
}
