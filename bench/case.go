// Package bench describes and times the work by which krige's speed is judged.
//
// A [Case] names one piece of work, and prepares it as a [Job], which goes
// through the public API and can check its own result. The package's Go
// benchmarks, krige bench and the comparison in bench/peers all time these jobs.
// The package is no stable API.
package bench

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// An Op is a kind of work.
type Op string

// The kinds of work. Those from Predict on start from a fitted model.
const (
	Factorize  Op = "factorize"  // Cholesky.Factorize of a kernel matrix with noise
	Solve      Op = "solve"      // Cholesky.Solve with M columns
	MulL       Op = "mull"       // Cholesky.MulL with M columns
	Inverse    Op = "inverse"    // Cholesky.Inverse
	Cond       Op = "cond"       // Cholesky.Cond
	Update     Op = "update"     // Cholesky.Update
	Downdate   Op = "downdate"   // Cholesky.Downdate
	Append     Op = "append"     // Cholesky.Append of row N
	Mul        Op = "mul"        // linalg.Mul of N×N by N×M
	Gram       Op = "gram"       // linalg.Gram of N×M
	Batch      Op = "batch"      // simd.BatchFactor of N matrices of order M
	Cov        Op = "cov"        // kernels.Cov between the rows and M points
	Fit        Op = "fit"        // gp.Fit with every value given, and its likelihood
	Likelihood Op = "likelihood" // Likelihood.Eval with its gradient
	Learn      Op = "learn"      // gp.Fit with no value given
	Bayes      Op = "bayes"      // the same, averaged over the values that the data allow
	Period     Op = "period"     // gp.Fit of a period, over M frequencies

	Predict     Op = "predict"     // mean and variance at M points
	Mean        Op = "mean"        // the mean alone at M points
	At          Op = "at"          // mean and variance at one point
	Gradient    Op = "gradient"    // their derivatives at one point
	Covariance  Op = "covariance"  // the posterior covariance of M points
	Sample      Op = "sample"      // Draws draws at M points
	LeaveOneOut Op = "leaveoneout" // each row predicted from the others
	Add         Op = "add"         // Model.Add of one row at the end
	Remove      Op = "remove"      // Model.Remove of the first row
	Save        Op = "save"        // modelfile.Save to memory
	Load        Op = "load"        // modelfile.Load from memory
	SVG         Op = "svg"         // plot.SVG
	Text        Op = "text"        // plot.Text
)

// Algebra lists the kinds of work that call package linalg alone.
func Algebra() []Op {
	return []Op{Factorize, Solve, MulL, Inverse, Cond, Update, Downdate, Append, Mul, Gram}
}

// A Case is a piece of work. Its data are synthetic unless it names a file.
type Case struct {
	Op     Op
	Kernel string // kernel text of bare names, such as se+periodic*se
	N      int    // rows
	Inputs int
	M      int // points, columns or frequencies, as Op says

	Neighbours int // of Vecchia's approximation, for Fit, Likelihood and Learn; or 0

	Series  bool // lengths span 30 readings of the one input, whatever N is
	Short   bool // lengths are so short that kernel values underflow
	Strided bool // matrices are views of wider ones
	Single  bool // learning makes a single start

	// File is a table of numbers, with commas. Its first N rows hold the inputs, then y.
	File string
}

// String returns the name of the case, in the form that benchstat splits.
func (c Case) String() string {
	name := fmt.Sprintf("%s/kernel=%s/inputs=%d/n=%d", c.Op, c.Kernel, c.Inputs, c.N)
	if c.M > 0 {
		name += fmt.Sprintf("/m=%d", c.M)
	}
	return strings.Join(append([]string{name}, c.Traits()...), "/")
}

// Traits returns a word for each way in which the case is not the plain one.
func (c Case) Traits() (words []string) {
	for _, trait := range []struct {
		holds bool
		word  string
	}{
		{c.Series, "series"}, {c.Short, "short"}, {c.Strided, "strided"}, {c.Single, "single"},
		{c.Neighbours > 0, fmt.Sprint("neighbours=", c.Neighbours)},
		{c.File != "", filepath.Base(c.File)},
	} {
		if trait.holds {
			words = append(words, trait.word)
		}
	}
	return words
}

// Standard returns the cases of krige bench for n rows.
func Standard(n int) []Case {
	cases := []Case{
		{Op: Factorize}, {Op: Solve, M: 1}, {Op: Solve, M: 256}, {Op: Batch, M: 8}, {Op: Batch, M: 32},
		{Op: Cov, M: 1000}, {Op: Fit}, {Op: Predict, M: 1000},
	}
	for i := range cases {
		cases[i].Kernel, cases[i].N, cases[i].Inputs = "se", n, 4
	}
	return cases
}

// RealData returns the cases on published data sets, whose files are named
// without their folder.
func RealData() (cases []Case) {
	for _, c := range []Case{
		{File: "energy-train.csv", N: 692, Inputs: 8},
		{File: "concrete-train.csv", N: 927, Inputs: 8},
		{File: "airfoil-train.csv", N: 1353, Inputs: 5},
	} {
		c.Op, c.Kernel = Learn, "matern52"
		single := c
		single.Single = true
		cases = append(cases, single, c)
	}
	return append(cases,
		Case{Op: Learn, Kernel: "matern32", File: "tess-pimen.csv", N: 16_697, Inputs: 1},
		Case{Op: Fit, Kernel: "se", File: "kin40k-train.csv", N: 12_000, Inputs: 8})
}

// Prepare does all that comes before the work, and is not timed.
func (c Case) Prepare(ctx context.Context) (*Job, error) {
	prepare, ok := preparers()[c.Op]
	if !ok {
		return nil, fmt.Errorf("bench: unknown work %q", c.Op)
	}
	p, err := c.Problem()
	if err != nil {
		return nil, err
	}
	job, err := prepare(ctx, p)
	if err != nil {
		return nil, err
	}
	job.Problem = p
	return job, nil
}

type preparer func(context.Context, *Problem) (*Job, error)

func preparers() map[Op]preparer {
	return map[Op]preparer{
		Factorize: factorizeJob, Solve: factorised(solveJob), MulL: factorised(mulLJob), Inverse: factorised(inverseJob),
		Cond: factorised(condJob), Update: factorised(updateJob), Downdate: factorised(downdateJob), Append: factorised(appendJob),
		Mul: mulJob, Gram: gramJob, Batch: batchJob, Cov: covJob,
		Fit: fitJob, Likelihood: likelihoodJob, Learn: learnJob, Bayes: bayesJob, Period: periodJob,
		Predict: fitted(predictJob), Mean: fitted(meanJob), At: fitted(atJob), Gradient: fitted(gradientJob),
		Covariance: fitted(covarianceJob), Sample: fitted(sampleJob), LeaveOneOut: fitted(leaveOneOutJob),
		Add: fitted(addJob), Remove: fitted(removeJob),
		Save: fitted(saveJob), Load: fitted(loadJob), SVG: fitted(svgJob), Text: fitted(textJob),
	}
}
