// Package optimize finds the least value of a function that is costly to try, such
// as the latency of a service as a function of its settings, by Bayesian optimisation.
//
// [Minimize] does it in one call. With an [Optimizer] you ask for points and tell
// their outcomes yourself, so that trials can run side by side, or over several
// runs of a program. [Suggest] chooses the next points from a model of your own.
//
// All three choose the point of greatest expected improvement, averaged over the
// members of a [gp.Model]. They suit up to about 20 parameters and some hundreds of trials.
package optimize
