package modelfile

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, text string) kernels.Kernel {
	t.Helper()
	k, err := kernels.Parse(text)
	must(t, err)
	return k
}

func fit(t testing.TB, d gp.Data, cfg gp.Config) *gp.Model {
	t.Helper()
	m, err := gp.Fit(t.Context(), d, cfg)
	must(t, err)
	return m
}

func save(t testing.TB, m *gp.Model, c Columns) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, Save(&file, m, c))
	return file.Bytes()
}

func loadError(t *testing.T, file []byte) error {
	_, _, err := Load(t.Context(), bytes.NewReader(file), 0)
	return err
}

// wave returns synthetic rows, among whose values are −0 and a subnormal.
func wave(rows, inputs int) gp.Data {
	d := gp.Data{X: linalg.NewMatrix(rows, inputs), Y: make([]float64, rows)}
	for i := range d.X.Data {
		d.X.Data[i] = 3 * math.Sin(float64(i*i))
	}
	for i := range d.Y {
		d.Y[i] = math.Cos(d.X.Row(i)[0]) + math.Sin(float64(100*i))/10
	}
	copy(d.Y, []float64{math.Copysign(0, -1), 5e-324})
	return d
}

// everything lists the bits of a model's data, values and predictions.
func everything(t *testing.T, m *gp.Model) []any {
	d := m.Data()
	x := wave(5, d.X.Cols).X
	mean, variance := make([]float64, x.Rows), make([]float64, x.Rows)
	must(t, m.Predict(mean, variance, x))
	all := []any{m.Kernel(), m.Mean(), m.Solver(), m.Diagnostics(), m.Values(), m.Alternatives(), m.Outliers(), m.ValueDraws(), d.X.Rows, d.YErr == nil}
	for _, v := range slices.Concat(d.X.Data, d.Y, d.YErr, mean, variance, []float64{m.NoiseVar(), m.Jitter(), m.LogLikelihood()}) {
		all = append(all, math.Float64bits(v))
	}
	return all
}

func TestRoundTrip(t *testing.T) {
	barred, prior := wave(20, 2), wave(0, 3)
	barred.YErr, prior.YErr = slices.Repeat([]float64{0.1 / 3}, 20), []float64{}
	named := Columns{
		X: []Column{{Name: "d\xe9but\n", Position: 7, Date: true, Drift: true}, {Category: true, Levels: []string{"NA", "", "b\xe9"}}}, Y: Column{Name: "µ", Position: math.MaxInt32},
		YErr: Column{Position: 2}, Notation: Notation{Decimal: "comma", Comment: "#", Missing: []string{"-77", "n. a."}},
	}
	for name, c := range map[string]struct {
		data    gp.Data
		config  gp.Config
		columns Columns
	}{
		"defaults": {data: wave(6, 1)},
		"learned": {barred, gp.Config{
			Kernel: parse(t, "se(isotropic, length=~2) * rq(inputs=[2], alpha=1:3) + linear"), Mean: gp.Linear, NoiseVar: kernels.Start(0.1),
		}, named},
		"white":  {data: wave(9, 1), config: gp.Config{Kernel: parse(t, "white(variance=0.5:1)"), Mean: gp.Median}},
		"prior":  {data: prior, config: gp.Config{Kernel: parse(t, "se(variance=1, length=[1, 2, 3]) + white(variance=1)"), Mean: gp.Level(0.1)}},
		"jitter": {data: wave(9, 1), config: gp.Config{Kernel: parse(t, "linear(variance=1)"), NoiseVar: kernels.Fixed(0)}},
		"series": {data: wave(300, 1), config: gp.Config{Kernel: kernels.Matern32{}, Mean: gp.Constant}},
	} {
		t.Run(name, func(t *testing.T) {
			c.config.Effort = gp.SingleStart
			m := fit(t, c.data, c.config)
			file := save(t, m, c.columns)
			loaded, columns, err := Load(t.Context(), iotest.HalfReader(bytes.NewReader(file)), 0)
			must(t, err)
			if !reflect.DeepEqual(columns, c.columns) || !bytes.Equal(save(t, loaded, columns), file) {
				t.Errorf("the columns are %v, want %v, and the same file again", columns, c.columns)
			}
			for _, stage := range []string{"loaded", "relearned"} {
				if got, want := everything(t, loaded), everything(t, m); !reflect.DeepEqual(got, want) {
					t.Errorf("%s: got %v, want %v", stage, got, want)
				}
				must(t, errors.Join(m.Relearn(t.Context()), loaded.Relearn(t.Context())))
			}
		})
	}
}

// formatOne returns a file that every later version must read. Never rewrite it.
func formatOne(t *testing.T) []byte {
	file, err := os.ReadFile("testdata/format1.krige")
	must(t, err)
	return file
}

func TestFormatOne(t *testing.T) {
	m, columns, err := Load(t.Context(), bytes.NewReader(formatOne(t)), 0)
	must(t, err)
	want := gp.Snapshot{
		Data: gp.Data{
			X: linalg.Matrix{Rows: 4, Cols: 2, Stride: 2, Data: []float64{0, 1, 1, 0.5, 2, -1, 4, 0}},
			Y: []float64{1, 2, 0.5, -0.25}, YErr: []float64{0.1, 0.2, 0.1, 0},
		},
		Config:   gp.Config{Kernel: parse(t, "se(length=~1) + linear(variance=0.125)"), Mean: gp.Constant, NoiseVar: kernels.Range(0.01, 1)},
		Kernel:   parse(t, "se(variance=1.5, length=[2, 3]) + linear(variance=0.125)"),
		NoiseVar: 0.25, Warnings: []string{"too few points"},
	}
	wantColumns := Columns{X: []Column{{Name: "day", Position: 1, Date: true}, {Name: "depth", Position: 3}}, Y: Column{Name: "flux", Position: 4}, YErr: Column{Name: "error", Position: 5}}
	want.Config.Estimate, want.WarningKinds, want.LearnedRows = gp.MaxLikelihood, []gp.WarningKind{""}, 4
	want.Members = []gp.Member{{
		Form:   gp.Form{Kernel: want.Config.Kernel, Mean: gp.Constant, Transform: gp.NoTransform},
		Weight: 1, Values: []float64{1.5, 2, 3, 0.25}, Spans: []gp.NoiseSpan{},
	}}
	if got := m.Snapshot(); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(columns, wantColumns) {
		t.Errorf("got %v and %v, want %v and %v", got, columns, want, wantColumns)
	}
	mean, variance, err := m.At(3, 1)
	must(t, err)
	// These come from the kriging equations, solved by NumPy.
	if math.Abs(mean-0.5744544955117032)+math.Abs(variance-0.5059732535501418) > 1e-13 {
		t.Errorf("the prediction is %v with variance %v", mean, variance)
	}
}

// formatTwo is what testdata/format2.krige holds: a model with every kind of section.
func formatTwo(t *testing.T) gp.Snapshot {
	kernel := parse(t, "se(variance=2)")
	logged := gp.Form{Kernel: kernel, Mean: gp.Constant, Transform: gp.Log, VaryingNoise: true}
	plain := gp.Form{Kernel: kernel, Mean: gp.Constant, Transform: gp.NoTransform}
	member := func(weight, length float64) gp.Member {
		return gp.Member{
			Form: logged, Weight: weight, Values: []float64{length, 0.25, 0.5, 0, 0, 0, 0, 0, 1.5},
			Outliers: []gp.Outlier{{Row: 2, Variance: 9}}, Spans: []gp.NoiseSpan{{Input: 0, Lo: 0, Hi: 4}},
		}
	}
	return gp.Snapshot{
		Data: gp.Data{X: linalg.Column([]float64{0, 1, 2, 4}), Y: []float64{1, 2, 50, 0.25}, YErr: []float64{0.1, 0.2, 0.1, 0}},
		Config: gp.Config{
			Kernel: kernel, Mean: gp.Constant, YErrScale: kernels.Range(1, 3), Outliers: gp.FindOutliers, Effort: 2,
			Inputs: []gp.Input{{Name: "d\xe9but"}}, Priors: map[string]gp.LogNormal{"se.length": {Median: 2, Sigma: 0.5}},
		},
		MeanLeftOut:  true,
		Members:      []gp.Member{member(0, 2), member(0.75, 1), member(0.25, 3)},
		Reserve:      &gp.Member{Form: plain, Values: []float64{2, 0.25, 1}},
		Intervals:    slices.Repeat([]gp.Interval{{Lower: -1, Upper: 4, OpenAbove: true}}, 9),
		ValueDraws:   linalg.Matrix{Rows: 1, Cols: 9, Stride: 9, Data: member(0, 2.5).Values},
		Alternatives: []gp.Alternative{{Form: plain, Weight: 0.125}},
		Warnings:     []string{"too few points"}, WarningKinds: []gp.WarningKind{gp.FewRows}, LearnedRows: 3,
	}
}

// Never rewrite the file: every later version must read it.
func TestFormatTwo(t *testing.T) {
	want := formatTwo(t)
	file, err := os.ReadFile("testdata/format2.krige")
	must(t, err)
	m, _, err := Load(t.Context(), bytes.NewReader(file), 0)
	must(t, err)
	got := m.Snapshot()
	want.Kernel, want.NoiseVar = parse(t, "se(variance=2, length=2)"), got.NoiseVar
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	// The median of 0.25·exp(cos(πx/4)/2) lies between x = 1 and x = 2.
	if median := 0.125 * (math.Exp(math.Sqrt2/4) + 1); math.Abs(got.NoiseVar-median) > 1e-15 {
		t.Errorf("the noise variance is %v, want %v", got.NoiseVar, median)
	}
	if !bytes.Equal(save(t, m, Columns{}), file) {
		t.Error("Save no longer writes format 2 as it did")
	}
}

func TestEveryTruncationAndAlteration(t *testing.T) {
	file := formatOne(t)
	for i := range file {
		if err := loadError(t, file[:i]); i > 0 && !errors.Is(err, ErrTruncated) {
			t.Errorf("cut at %d: got %v", i, err)
		}
		altered, want := slices.Clone(file), ErrAltered
		altered[i] ^= 1 << (i % 8)
		if i < len(magic) {
			want = ErrNotModel
		}
		if err := loadError(t, altered); !errors.Is(err, want) {
			t.Errorf("byte %d altered: got %v, want %v", i, err, want)
		}
	}
}

// rewritten returns formatOne without one section, and with others at its end.
// Its checksums hold.
func rewritten(t *testing.T, drop string, tagsAndContents ...string) []byte {
	old, file := formatOne(t), make(sections, preambleSize)
	for body := old[preambleSize : len(old)-checksumSize]; len(body) > 0; {
		end := headSize + int(binary.LittleEndian.Uint64(body[4:]))
		if string(body[:4]) != drop {
			file = append(file, body[:end]...)
		}
		body = body[end:]
	}
	for pair := range slices.Chunk(tagsAndContents, 2) {
		file.add(pair[0], []byte(pair[1]))
	}
	return seal(file, 1)
}

func TestFaultsAreNamed(t *testing.T) {
	replaced := func(tag, content string) []byte { return rewritten(t, tag, tag, content) }
	body := func() []byte { return formatOne(t)[:len(formatOne(t))-checksumSize] }
	nan := string(binary.LittleEndian.AppendUint64(nil, math.Float64bits(math.NaN())))
	for words, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":              {nil, ErrNotModel},
		"not a krige model":  {[]byte("x,y\n0,1\n"), ErrNotModel},
		"format 3":           {seal(body(), 3), ErrNewer},
		"CONF is missing":    {seal(body(), 2), ErrAltered},
		"follows no form":    {rewritten(t, "", tagMember, ""), ErrAltered},
		"format 0":           {seal(body(), 0), ErrAltered},
		`section "NEWS"`:     {rewritten(t, "", "NEWS", ""), ErrNewer},
		"more follows":       {append(formatOne(t), 0), ErrAltered},
		"runs past":          {seal(body()[:len(body())-1], format), ErrAltered},
		"KERN is missing":    {rewritten(t, tagKernel), ErrAltered},
		"MEAN stands twice":  {rewritten(t, "", tagMean, "zero"), ErrAltered},
		"unknown mean":       {replaced(tagMean, "mode"), ErrAltered},
		"NOIS: its length":   {replaced(tagNoise, "123"), ErrAltered},
		"XVAL: its length":   {replaced(tagX, "123"), ErrAltered},
		"levl: its length":   {rewritten(t, "", tagLevels, "\x02\x00\x00\x00a"), ErrAltered},
		"coly: its length":   {replaced(tagYColumn, "123"), ErrAltered},
		"too large":          {replaced(tagInputs, "\xff\xff\xff\xff"), ErrAltered},
		"disagree":           {replaced(tagInputs, "\xff\xff\xff\x7f"), ErrAltered},
		"count of x columns": {replaced(tagXColumn, "\x00\x00\x00\x00\x00"), ErrAltered},
		"no white kernel":    {replaced(tagAskedNoise, "se"), ErrAltered},
		"do not suit":        {replaced(tagKernel, "se"), ErrAltered},
		"noise, jitter":      {replaced(tagNoise, nan), ErrAltered},
		"Y is NaN":           {replaced(tagY, strings.Repeat(nan, 4)), ErrAltered},
	} {
		if err := loadError(t, c.file); !errors.Is(err, c.want) || errors.Is(err, gp.ErrConfig) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q with %q", err, c.want, words)
		}
	}
	must(t, loadError(t, rewritten(t, "", "news", "an addition that may be skipped")))
}

func TestClaimedLengthIsNotTrusted(t *testing.T) {
	for _, length := range []uint64{1 << 29, 1 << 33, 1 << 63, math.MaxUint64} {
		file := formatOne(t)
		binary.LittleEndian.PutUint64(file[12:], length)
		binary.LittleEndian.PutUint32(file[20:], crc32.ChecksumIEEE(file[:20]))
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		err := loadError(t, file)
		runtime.ReadMemStats(&end)
		var size *gp.SizeError
		if over := length > 1<<29; errors.As(err, &size) != over || errors.Is(err, ErrTruncated) == over || end.TotalAlloc-start.TotalAlloc > 1<<20 {
			t.Errorf("a claim of %d bytes: got %v after allocating %d", length, err, end.TotalAlloc-start.TotalAlloc)
		}
	}
}

func TestLoadKeepsToItsLimitAndContext(t *testing.T) {
	file := save(t, fit(t, wave(200, 1), gp.Config{Kernel: parse(t, "se(variance=1, length=1) + white(variance=1)")}), Columns{})
	var size *gp.SizeError
	if _, _, err := Load(t.Context(), bytes.NewReader(file), 100_000); !errors.As(err, &size) || errors.Is(err, ErrAltered) {
		t.Errorf("got %v, want a SizeError", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Load(ctx, bytes.NewReader(file), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
	broken := errors.New("the disk is gone")
	for _, good := range []int{3, 100} {
		if _, _, err := Load(t.Context(), io.MultiReader(bytes.NewReader(file[:good]), iotest.ErrReader(broken)), 0); !errors.Is(err, broken) {
			t.Errorf("got %v, want the reader's error", err)
		}
	}
}

func TestSaveRefuses(t *testing.T) {
	one := kernels.Fixed(1)
	se := kernels.SquaredExp{Variance: one, Length: one}
	radial := &kernels.Radial{Variance: one, Length: one, Profile: func(k, _, _ []float64) { clear(k) }}
	pairwise := kernels.Func{Variance: one, Cov: func(_, _, _ []float64) float64 { return 1 }}
	model := func(k kernels.Kernel, mean gp.Mean) *gp.Model {
		return fit(t, wave(3, 1), gp.Config{Kernel: k, Mean: mean, NoiseVar: one})
	}
	var file bytes.Buffer
	for words, err := range map[string]error{
		"kernels.Radial holds a Go function": Save(&file, model(radial, nil), Columns{}),
		"kernels.Func holds a Go function":   Save(&file, model(kernels.Sum(se, kernels.Product(se, pairwise)), nil), Columns{}),
		"gp.MeanFunc holds a Go function":    Save(&file, model(se, gp.MeanFunc(func([]float64) float64 { return 0 })), Columns{}),
		"count of x columns is 2":            Save(&file, model(se, nil), Columns{X: make([]Column, 2)}),
		"position -1":                        Save(&file, model(se, nil), Columns{Y: Column{Position: -1}}),
		"not fitted":                         Save(&file, nil, Columns{}),
		"writer is nil":                      Save(nil, model(se, nil), Columns{}),
	} {
		if err == nil || !strings.Contains(err.Error(), words) || file.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q and none", err, file.Len(), words)
		}
	}
	reader, writer := io.Pipe()
	must(t, reader.Close())
	if err := Save(writer, model(se, nil), Columns{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the writer's error", err)
	}
}
