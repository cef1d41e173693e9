package bench

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// NoiseVar is the variance of the noise in the synthetic data, and in every
// model that does not learn it.
const NoiseVar = 0.01

// A Problem is the input of a case. One case always gives the same problem.
type Problem struct {
	Case
	Data       gp.Data
	Points     linalg.Matrix // where to predict: M rows, or at least one
	A, B       linalg.Matrix // the operands of linear algebra, such as the system A·X = B
	KernelText string        // with every value given, or for Likelihood with starts

	kernel kernels.Kernel
	rng    *rand.Rand
}

// Problem makes or reads the data of the case.
func (c Case) Problem() (*Problem, error) {
	if c.N < 1 || c.Inputs < 1 || c.M < 0 {
		return nil, fmt.Errorf("bench: %v needs a row and an input", c)
	}
	p := &Problem{Case: c, KernelText: c.kernelText(), rng: rand.New(rand.NewPCG(1, 2))}
	p.Data = gp.Data{X: p.uniform(c.N, c.Inputs), Y: make([]float64, c.N)}
	p.Points = p.uniform(max(c.M, 1), c.Inputs)
	var err error
	if p.kernel, err = kernels.Parse(p.KernelText); err != nil {
		return nil, err
	}
	if c.File != "" {
		return p, p.read()
	}
	for i := range p.Data.Y {
		p.Data.Y[i] = p.noise()
		for d, x := range p.Data.X.Row(i) {
			p.Data.Y[i] += math.Sin(x/c.length()+float64(d)) / math.Sqrt(float64(c.Inputs))
		}
	}
	return p, nil
}

func (p *Problem) noise() float64 { return math.Sqrt(NoiseVar) * p.rng.NormFloat64() }

// matrix returns a matrix of zeros.
func (c Case) matrix(rows, cols int) linalg.Matrix {
	if !c.Strided {
		return linalg.NewMatrix(rows, cols)
	}
	// A stride that is a power of two crowds a column into few sets of the cache.
	stride := 16
	for stride <= cols {
		stride *= 2
	}
	m := linalg.NewMatrix(rows, stride)
	m.Cols = cols
	return m
}

// uniform returns random points of the unit cube. Those of one input are sorted.
func (p *Problem) uniform(rows, cols int) linalg.Matrix {
	m := p.matrix(rows, cols)
	for i := range rows {
		row := m.Row(i)
		for d := range row {
			row[d] = p.rng.Float64()
		}
		if cols == 1 {
			row[0] = (float64(i) + row[0]) / float64(rows)
		}
	}
	return m
}

// length returns the length of the case's kernels.
func (c Case) length() float64 {
	distance := math.Sqrt(float64(c.Inputs) / 6) // typical of two points
	switch {
	case c.Series:
		return 30 / float64(c.N)
	case c.Short:
		return distance / 38 // exp(−38²/2) is subnormal
	default:
		return 0.75 * distance
	}
}

// kernelText gives each name in the case's kernel its values.
func (c Case) kernelText() string {
	length := strconv.FormatFloat(c.length(), 'g', 3, 64)
	starts := map[eval.Kind]string{
		eval.KindVariance: "1", eval.KindLength: length, eval.KindPhaseLength: "1", eval.KindPeriod: length,
		eval.KindResonance: length, eval.KindQuality: "4", eval.KindShape: "1.5", eval.KindDecay: "2",
	}
	withValues := func(name string) string {
		if name == "polynomial" { // the one kernel that its name alone does not make
			return name + "(variance=~1, offset=~1, degree=3)"
		}
		leaf, err := kernels.Parse(name)
		if err != nil {
			return name // parsing the whole text reports it
		}
		var values []string
		for _, arg := range leaf.Spec().Args {
			if start, ok := starts[arg.Kind]; ok {
				values = append(values, arg.Role.String()+"=~"+start)
			}
		}
		return name + "(" + strings.Join(values, ", ") + ")"
	}
	text, rest := "", c.Kernel
	for name := range strings.FieldsFuncSeq(c.Kernel, func(r rune) bool { return strings.ContainsRune("+*() ", r) }) {
		before, after, _ := strings.Cut(rest, name)
		text, rest = text+before+withValues(name), after
	}
	text += rest
	if c.Op == Likelihood {
		return text
	}
	return strings.ReplaceAll(text, "~", "")
}

// read replaces the data by those of the case's file.
func (p *Problem) read() error {
	f, err := os.Open(p.File)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	table := csv.NewReader(f)
	table.Comment = '#'
	for i := range p.N {
		cells, err := table.Read()
		if err != nil {
			return fmt.Errorf("%s: row %d of %d: %w", p.File, i+1, p.N, err)
		}
		if len(cells) <= p.Inputs {
			return fmt.Errorf("%s has %d columns, not %d", p.File, len(cells), p.Inputs+1)
		}
		values := make([]float64, p.Inputs+1)
		for j := range values {
			if values[j], err = strconv.ParseFloat(cells[j], 64); err != nil {
				return fmt.Errorf("%s: row %d: %w", p.File, i+1, err)
			}
		}
		copy(p.Data.X.Row(i), values)
		p.Data.Y[i] = values[p.Inputs]
	}
	return nil
}

// config returns the model with every value given.
func (p *Problem) config() gp.Config {
	return gp.Config{Kernel: p.kernel, Mean: gp.Zero, NoiseVar: kernels.Fixed(NoiseVar), Neighbours: p.Neighbours}
}

// rowOf returns row i of m as a matrix.
func rowOf(m linalg.Matrix, i int) linalg.Matrix {
	return linalg.Matrix{Rows: 1, Cols: m.Cols, Data: m.Row(i), Stride: m.Cols}
}

// Flatten returns the elements of m, row by row.
func Flatten(m linalg.Matrix) []float64 {
	values := make([]float64, 0, m.Rows*m.Cols)
	for i := range m.Rows {
		values = append(values, m.Row(i)...)
	}
	return values
}
