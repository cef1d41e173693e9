// Package gp does Gaussian process regression.
//
// The model is y = m(x) + f(x) + noise, where m is a [Mean] and f a Gaussian
// process with a kernel from package kernels. [Fit] conditions it on [Data] and
// returns a [Model], which predicts, draws, and takes rows in and out.
//
// One rule covers everything: what the [Config] gives is kept, and what it
// leaves out is learned. With nothing given, Fit chooses the kernel, the mean and
// a logarithm by their evidence, finds outliers, and averages its predictions
// over the values that the data allow.
//
// In general a fit of n rows takes n³/3 flops and holds n²/2 numbers. With one
// input and a kernel made of Matérn, oscillator, cycle and constant terms, it
// takes time and memory in proportion to n. Fit chooses between the two by itself,
// since they give the same answers up to rounding. Config.Neighbours asks for an
// approximation that is linear in n for any inputs.
//
// Bad shapes, values that are not finite and results that overflow are errors.
// A destination must not overlap another argument.
package gp
