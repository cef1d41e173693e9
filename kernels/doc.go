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
// On two inputs, a kernel of r² may have an Angle: its first length then lies so
// many degrees anticlockwise from the first input's axis, and its second at right
// angles to that. Rotated learns the angle. With Sphere, the inputs are longitude
// and latitude in degrees, and r is the chord on a sphere of 6,371 km, over one
// length in km.
//
// [Cov] evaluates a kernel. Kernels and parameters are encoded as their text, in
// JSON too; see [Text].
package kernels
