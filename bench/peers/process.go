package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/krige/krige/bench/peers/internal/wire"
)

// A process is a running worker.
type process struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	dead     bool
}

func start(env []string, args ...string) (*process, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stderr = env, os.Stderr
	requests, errIn := cmd.StdinPipe()
	replies, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	return &process{cmd: cmd, requests: requests, replies: json.NewDecoder(replies)}, cmd.Start()
}

func (p *process) ask(request wire.Request) (reply wire.Reply, err error) {
	if err = json.NewEncoder(p.requests).Encode(request); err == nil {
		err = p.replies.Decode(&reply)
	}
	switch {
	case err != nil:
		p.dead = true
		p.stop()
		return reply, fmt.Errorf("%s has stopped (%v): %w", p.cmd.Path, p.cmd.ProcessState, err)
	case reply.Error != "":
		return reply, fmt.Errorf("%s: %s", request.Library, reply.Error)
	}
	return reply, nil
}

// stop ends a worker, whose faults ask has already reported.
func (p *process) stop() {
	_ = p.requests.Close()
	_ = p.cmd.Wait()
}

// A platform is a way to build and run the workers.
type platform string

const (
	native   platform = "native"
	avx2     platform = "avx2"     // with AVX-512 switched off, in OpenBLAS and NumPy too
	portable platform = "portable" // without assembly, in gonum too
	wasm     platform = "wasm"     // under Node
)

// hasPython reports whether the Python peers compete on the platform, which they
// do where krige has vector instructions too.
func (on platform) hasPython() bool { return on == native || on == avx2 }

const noAVX512 = "cpu.avx512f=off"

// A launcher builds workers as they are needed, and starts them.
type launcher struct {
	folder  string // for programs and tables
	python  string // the interpreter, or empty to leave out the Python peers
	pythons map[platform]*process
}

func newLauncher(python string) (*launcher, error) {
	folder, err := os.MkdirTemp("", "peers")
	return &launcher{folder: folder, python: python, pythons: map[platform]*process{}}, err
}

func (l *launcher) close() {
	for _, p := range l.pythons {
		p.stop()
	}
	_ = os.RemoveAll(l.folder) // the system clears what is left
}

// build compiles a package, unless it has done so before, and returns the program's path.
func (l *launcher) build(name, pkg string, env ...string) (string, error) {
	path := filepath.Join(l.folder, name+".exe")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, pkg)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s, which needs bench/peers as the current folder: %w\n%s", pkg, err, output)
	}
	return path, nil
}

// goWorker starts a new worker for one of the Go libraries.
func (l *launcher) goWorker(on platform, library string, threads int) (p *process, err error) {
	var krige, worker string
	if library == wire.Command {
		if krige, err = l.build("krige", "github.com/krige/krige/cmd/krige"); err != nil {
			return nil, err
		}
	}
	env := append(environment(on), fmt.Sprint("GOMAXPROCS=", threads))
	var runner []string
	switch on {
	case portable:
		worker, err = l.build("portable", "./worker", "GOFLAGS=-tags=purego,noasm")
	case wasm:
		var root []byte
		if root, err = exec.Command("go", "env", "GOROOT").Output(); err == nil {
			worker, err = l.build("wasm", "./worker", "GOOS=js", "GOARCH=wasm")
		}
		runner = []string{"node", filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js")}
		env = []string{} // Node refuses a long one
	default:
		worker, err = l.build("native", "./worker")
	}
	if err != nil {
		return nil, err
	}
	return start(env, append(runner, worker, krige, l.folder)...)
}

// pythonWorker returns the worker that serves all Python peers, which is kept
// because their imports are slow.
func (l *launcher) pythonWorker(on platform) (*process, error) {
	if kept := l.pythons[on]; kept == nil || kept.dead {
		// By default, what glibc does with freed arrays depends on all that ran before,
		// and can triple a peer's time by page faults. Let it keep them, as Go does.
		env := append(environment(on), "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1",
			"MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=4000000000")
		p, err := start(env, l.python, filepath.Join("python", "worker.py"))
		if err != nil {
			return nil, err
		}
		l.pythons[on] = p
	}
	return l.pythons[on], nil
}

// environment leaves OpenBLAS to detect the CPU, unless krige is kept from AVX-512.
func environment(on platform) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	if debug := os.Getenv("GODEBUG"); on == avx2 || strings.Contains(debug, noAVX512) {
		// These kernels crash in blocks sized for the 1 MB cache of a newer CPU.
		env = append(env, "GODEBUG="+debug+","+noAVX512, "OPENBLAS_CORETYPE=Haswell", "OPENBLAS_L2_SIZE=512",
			"NPY_DISABLE_CPU_FEATURES=X86_V4 AVX512_ICL AVX512_SPR")
	}
	return env
}
