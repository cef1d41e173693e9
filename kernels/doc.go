// Package kernels holds covariance functions, their parameters and their text
// form.
//
// A kernel is a struct such as [SquaredExp], a [Sum] or [Product] of kernels,
// or the result of [Parse]. One rule covers every parameter: what you give is
// kept, and what you leave out is learned. See [Param]. For a kernel of your
// own, use [Radial] or [Func].
//
// In the formulas, d = x − x′ and r² = Σ (dᵢ/lengthᵢ)² over the kernel's
// [Inputs]. A length that is learned has a value for each input, unless
// Isotropic is set. One that is given has a value for each input, or one that
// serves all.
//
// [Cov] evaluates a kernel. That is all a user needs: [Compile], [Evaluator],
// [Node], [Parameter], [Role], [Points], [Workspace] and [Visitor] are exported
// for package gp, and are no stable API.
package kernels
