package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// optuna is a running ../python/peer_optuna.py.
type optuna struct {
	cmd      *exec.Cmd
	stdin    io.Closer
	send     *json.Encoder
	receive  *json.Decoder
	versions string
}

func startOptuna(python string) (*optuna, error) {
	cmd := exec.Command(python, "python/peer_optuna.py")
	cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1"), os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	o := &optuna{cmd: cmd, stdin: stdin, send: json.NewEncoder(stdin), receive: json.NewDecoder(stdout)}
	if err := o.receive.Decode(&o.versions); err != nil {
		return nil, errors.Join(fmt.Errorf("starting Optuna: %w", err), o.close())
	}
	return o, nil
}

func (o *optuna) close() error { return errors.Join(o.stdin.Close(), o.cmd.Wait()) }

// run is a runner.
func (o *optuna) run(s study, value func([]float64) float64) ([]step, error) {
	if err := o.send.Encode(s); err != nil {
		return nil, err
	}
	steps := make([]step, s.Asks)
	for i := range steps {
		if err := o.receive.Decode(&steps[i]); err != nil {
			return nil, fmt.Errorf("asking Optuna: %w", err)
		}
		steps[i].Y = value(steps[i].X)
		if err := o.send.Encode(steps[i].Y); err != nil {
			return nil, err
		}
	}
	return steps, nil
}
