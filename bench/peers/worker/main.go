// Worker times one job of krige, gonum or gstat, as package wire asks on standard input.
// It is a program of its own so that it can be built for each platform, and so
// that each job starts with an empty heap.
//
// Its arguments are the path of the program krige, and a folder for tables.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"time"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
	"github.com/krige/krige/linalg/simd"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: worker KRIGE FOLDER")
	}
	w := worker{program: program{path: os.Args[1], folder: os.Args[2]}, idle: peakMemory()}
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request wire.Request
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		reply, err := w.answer(request)
		if err != nil {
			reply = wire.Reply{Error: err.Error()}
		}
		if err := replies.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}

type worker struct {
	program    program
	job        *bench.Job
	ran        bool
	idle, peak float64 // peak memory at the start, and after the first run
}

func (w *worker) answer(request wire.Request) (reply wire.Reply, err error) {
	least := time.Duration(request.Least * float64(time.Second))
	switch request.Do {
	case wire.Describe:
		reply.About = fmt.Sprintf("%s, back end %s", runtime.Version(), simd.Name())
		reply.Limit = bench.DefaultSchedule().FMALimit()
	case wire.Prepare:
		return w.prepare(request.Library, request.Case)
	case wire.Share:
		reply.Inputs = w.inputs()
	case wire.Time:
		reply.Seconds, err = w.round(least)
	case wire.Peak:
		reply.Seconds = 1 / bench.Schedule{Rounds: 1, Round: least}.FMALimit()
	case wire.Finish:
		if w.job.Check != nil {
			err = w.job.Check()
		}
		if w.job.Result != nil {
			reply.Values = wire.Thin(w.job.Result())
		}
		reply.Memory = w.peak - w.idle
	default:
		err = fmt.Errorf("unknown request %q", request.Do)
	}
	return reply, err
}

func (w *worker) prepare(library string, c bench.Case) (reply wire.Reply, err error) {
	switch library {
	case wire.Krige:
		if c.Op == wire.Meuse {
			w.job, err = meuseJob(c)
		} else {
			w.job, err = c.Prepare(context.Background())
		}
	case wire.Gstat:
		w.job, err = gstatJob(c)
	case wire.Gonum:
		w.job, err = gonumJob(c)
	case wire.Command:
		w.job, err = w.program.job(c)
	default:
		err = fmt.Errorf("unknown library %q", library)
	}
	if err != nil {
		return reply, err
	}
	reply.Flops, reply.Bytes = w.job.Flops, w.job.Bytes
	return reply, nil
}

// round times the job. It notes the peak memory after the very first run, before
// the garbage of further runs can add to it.
func (w *worker) round(least time.Duration) (seconds float64, err error) {
	if !w.ran {
		seconds, err = w.job.Time(0)
		w.ran, w.peak = true, peakMemory()
		if err != nil || seconds >= least.Seconds() {
			return seconds, err
		}
	}
	return w.job.Time(least)
}

// inputs returns the data of the job.
func (w *worker) inputs() wire.Inputs {
	p := w.job.Problem
	return wire.Inputs{
		Kernel: p.KernelText, NoiseVar: bench.NoiseVar, Draws: bench.Draws, Table: w.program.table(),
		X: bench.Flatten(p.Data.X), Y: p.Data.Y, Points: bench.Flatten(p.Points), B: bench.Flatten(p.B),
	}
}

// peakMemory returns the most bytes that the process has held, or 0 outside Linux.
func peakMemory() float64 {
	status, _ := os.ReadFile("/proc/self/status") // no file has no field
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kilobytes, _ := strconv.ParseFloat(string(match[1]), 64) // digits alone
	return 1024 * kilobytes
}
