package kernels

import (
	"slices"
	"strings"
)

// equivalent returns what to write for a kernel's name from another library, or
// for one of the known names in other letters. It returns "" if there is nothing.
func equivalent(name string, known []string) string {
	name = strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(name), "_", ""), "kernel")
	switch name {
	case "rbf", "squaredexp", "squaredexponential", "expsquared", "expquad":
		return "se"
	case "gaussian", "gau":
		return "se, whose length is gstat's range over √2"
	case "exponential", "exp", "ou", "ornsteinuhlenbeck", "drw":
		return "matern12"
	case "matern", "mat":
		return "matern12, matern32 or matern52, for a smoothness of 1/2, 3/2 or 5/2"
	case "rationalquadratic", "ratquad":
		return "rq"
	case "sph":
		return "spherical"
	case "sphere":
		return "spherical; for places on the Earth, write an option such as matern52(sphere)"
	case "expsinesquared", "expsine2":
		return "periodic"
	case "cosine", "cos":
		return "cycle(harmonics=1)"
	case "oscillator", "shoterm":
		return "sho"
	case "dotproduct":
		return "linear"
	case "poly":
		return "polynomial"
	case "bias":
		return "constant"
	case "coregion", "coregionalize", "categorical":
		return "category"
	case "nug":
		return "nugget"
	case "noise", "whitenoise":
		return "white"
	}
	if slices.Contains(known, name) {
		return name
	}
	return ""
}
