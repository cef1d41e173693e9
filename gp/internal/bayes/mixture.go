package bayes

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp/internal/prob"
)

// A mixture proposes points. It is made of Student's t distributions, whose
// tails outreach the posterior's, and of the prior, which reaches what no mode
// does. Its density leaves out the mass beyond the bounds, and so sums to less than 1.
type mixture struct {
	space      *space
	parts      []ellipsoid
	weights    []float64 // of the parts, then of the prior
	logWeights []float64
	freedom    int     // the t distributions' degrees of freedom
	logPeak    float64 // the log density of a spherical t at its centre

	shares []float64 // of the parts and the prior in the density last computed
	y      []float64
}

// newMixture returns a mixture at the modes that gives the prior the stated weight.
func newMixture(s *space, modes []mode, prior float64) *mixture {
	n := s.Len()
	// With many values a t of few degrees would put most points far from a normal's shell.
	m := &mixture{space: s, freedom: 3 + n/3, shares: make([]float64, len(modes)+1), y: make([]float64, n)}
	for _, mode := range modes {
		// Laplace's weights are rough, so a fifth is shared out evenly.
		m.parts = append(m.parts, mode.ellipsoid)
		m.weights = append(m.weights, (1-prior)*(0.8*mode.weight+0.2/float64(len(modes))))
	}
	m.weights = append(m.weights, prior)
	m.logWeights = logs(m.weights)
	above, _ := math.Lgamma(float64(m.freedom+n) / 2)
	below, _ := math.Lgamma(float64(m.freedom) / 2)
	m.logPeak = above - below - float64(n)/2*math.Log(float64(m.freedom)*math.Pi)
	return m
}

// logDensity returns the log density at a particle, and sets m.shares.
func (m *mixture) logDensity(p *particle) float64 {
	for k := range m.parts {
		square := m.parts[k].whiten(m.space, m.y, p.z)
		m.shares[k] = m.logWeights[k] + m.logPeak - m.parts[k].logVolume - float64(m.freedom+len(p.z))/2*math.Log(1+square/float64(m.freedom))
	}
	m.shares[len(m.parts)] = m.logWeights[len(m.parts)] + p.logPrior
	return prob.Normalize(m.shares)
}

// draw sets z to a draw from part k, or from the prior if k is past the parts.
// It reports whether z is within the bounds. A part's draw leaves its spherical
// coordinates in m.y.
func (m *mixture) draw(z []float64, k int, rng *rand.Rand) bool {
	if k == len(m.parts) {
		m.space.Draw(z, rng)
		return true
	}
	scale := math.Sqrt(float64(m.freedom) / chiSquare(m.freedom, rng))
	for i := range m.y {
		m.y[i] = scale * rng.NormFloat64()
	}
	return m.parts[k].place(m.space, z, m.y)
}

// stratified returns up to count draws within the bounds, in random order, and
// the share of the mixture that lies there. They are thinned from several times as
// many, so that they spread evenly over the parts and along each one's first axis.
func (m *mixture) stratified(count int, rng *rand.Rand) (points [][]float64, inside float64) {
	const surplus, triesEach = 5, 20
	n, pool := m.space.Len(), surplus*count
	coordinates, keys, tries := make([]float64, pool*n), make([]float64, 0, pool), 0
	for ; len(keys) < pool && tries < triesEach*pool; tries++ {
		// Multiples of the golden ratio give each part its share of any run of draws.
		_, u := math.Modf((float64(tries) + 0.5) * math.Phi)
		z, k := coordinates[len(keys)*n:][:n], pick(m.weights, u)
		if !m.draw(z, k, rng) {
			continue
		}
		along := z[0]
		if k < len(m.parts) {
			along = m.y[0]
		}
		keys = append(keys, 2*float64(k)+along/(1+math.Abs(along)))
	}
	sorted := ascending(len(keys), func(i int) float64 { return keys[i] })
	for i := surplus / 2; i < len(sorted); i += surplus {
		points = append(points, slices.Clone(coordinates[sorted[i]*n:][:n]))
	}
	rng.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	return points, float64(len(keys)) / float64(tries)
}

// step sets z to a move away from a point that leaves part k in detailed balance,
// and reports whether z is within the bounds. It is the preconditioned
// Crank–Nicolson move of a normal distribution, whose scale is first drawn given
// the point. The size runs from 0, for no move, to 1.
func (m *mixture) step(z, from []float64, k int, size float64, rng *rand.Rand) bool {
	square := m.parts[k].whiten(m.space, m.y, from)
	scale := math.Sqrt((float64(m.freedom) + square) / chiSquare(m.freedom+len(z), rng))
	keep := math.Sqrt(1 - size*size)
	for i := range m.y {
		m.y[i] = keep*m.y[i] + size*scale*rng.NormFloat64()
	}
	return m.parts[k].place(m.space, z, m.y)
}

// refit returns the mixture moved towards equally weighted particles, by one step of
// expectation-maximisation. They are worth count independent points.
func (m *mixture) refit(particles []particle, count float64) *mixture {
	n := m.space.Len()
	sums := make([]moments, len(m.parts))
	for k := range sums {
		sums[k] = newMoments(n)
	}
	next, each := *m, 1/float64(len(particles))
	next.parts, next.weights = make([]ellipsoid, len(m.parts)), make([]float64, len(m.weights))
	for _, p := range particles {
		m.logDensity(&p)
		for k, share := range m.shares {
			const even = 0.05 // keeps every part alive
			next.weights[k] += each * ((1-even)*share + even/float64(len(m.shares)))
			if k < len(m.parts) {
				square := m.parts[k].whiten(m.space, m.y, p.z)
				sums[k].add(m.y, count*each*share*float64(m.freedom+n)/(float64(m.freedom)+square))
			}
		}
	}
	for k := range sums {
		next.parts[k] = sums[k].reshape(m.space, &m.parts[k])
	}
	next.logWeights = logs(next.weights)
	return &next
}

func logs(numbers []float64) []float64 {
	logs := make([]float64, len(numbers))
	for i, v := range numbers {
		logs[i] = math.Log(v)
	}
	return logs
}

// moments are weighted sums of points in an ellipsoid's spherical coordinates.
type moments struct {
	count  float64
	first  []float64
	second matrix
}

// newMoments starts as if the ellipsoid had been fitted to a few points for each
// dimension, so that a shape is not read off too few particles.
func newMoments(n int) moments {
	m := moments{float64(3*n + 2), make([]float64, n), newMatrix(n)}
	for i := range n {
		m.second[i][i] = m.count
	}
	return m
}

func (m *moments) add(y []float64, weight float64) {
	m.count += weight
	for i, u := range y {
		m.first[i] += weight * u
		for j, v := range y[:i+1] {
			m.second[i][j] += weight * u * v
		}
	}
}

// reshape returns the ellipsoid that has these moments in the coordinates of e.
func (m *moments) reshape(s *space, e *ellipsoid) ellipsoid {
	mean, covariance := make([]float64, len(m.first)), newMatrix(len(m.first))
	for i := range mean {
		mean[i] = m.first[i] / m.count
		for j := range i + 1 {
			covariance[i][j] = (m.second[i][j] - m.first[i]*m.first[j]/m.count) / m.count
		}
	}
	root, inverse, logDet := covariance.cholesky()
	return e.transform(s, ellipsoid{mean, root, inverse, logDet})
}

func chiSquare(freedom int, rng *rand.Rand) (sum float64) {
	for range freedom {
		v := rng.NormFloat64()
		sum += v * v
	}
	return sum
}

// pick returns the index at which the running sum of weights passes u.
func pick(weights []float64, u float64) int {
	for k, weight := range weights {
		if u -= weight; u < 0 {
			return k
		}
	}
	return len(weights) - 1
}
