package bayes

import "math"

// A matrix is small and square, with a row for each learned value.
type matrix [][]float64

func newMatrix(n int) matrix {
	m, data := make(matrix, n), make([]float64, n*n)
	for i := range m {
		m[i] = data[i*n : (i+1)*n]
	}
	return m
}

func diagonal(d []float64) matrix {
	m := newMatrix(len(d))
	for i := range m {
		m[i][i] = d[i]
	}
	return m
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// times returns the product ab.
func (a matrix) times(b matrix) matrix {
	product := newMatrix(len(a))
	for i := range a {
		for k, factor := range a[i] {
			for j, v := range b[k] {
				product[i][j] += factor * v
			}
		}
	}
	return product
}

// eigen returns the eigenvalues of a symmetric matrix, which it overwrites, and
// the eigenvectors as rows. Jacobi's method keeps the small eigenvalues accurate
// when the scales differ widely, as a sharp period's does from the rest.
func (a matrix) eigen() (values []float64, vectors matrix) {
	vectors = newMatrix(len(a))
	for i := range a {
		vectors[i][i] = 1
	}
	const maxSweeps, negligible = 30, 1e-12
	for sweep, rotated := 0, true; rotated && sweep < maxSweeps; sweep++ {
		rotated = false
		for p := range a {
			for q := range p {
				if math.Abs(a[p][q]) > negligible*math.Sqrt(math.Abs(a[p][p]*a[q][q])) {
					a.jacobiRotate(p, q, vectors)
					rotated = true
				}
			}
		}
	}
	values = make([]float64, len(a))
	for i := range a {
		values[i] = a[i][i]
	}
	return values, vectors
}

// jacobiRotate applies the rotation that makes a[p][q] zero, to the rows of vectors too.
func (a matrix) jacobiRotate(p, q int, vectors matrix) {
	cot := (a[q][q] - a[p][p]) / (2 * a[p][q])
	tan := math.Copysign(1, cot) / (math.Abs(cot) + math.Hypot(cot, 1))
	cos := 1 / math.Hypot(tan, 1)
	sin := tan * cos
	for _, m := range []matrix{a, vectors} {
		for k, u := range m[p] {
			m[p][k], m[q][k] = cos*u-sin*m[q][k], sin*u+cos*m[q][k]
		}
	}
	for _, row := range a {
		row[p], row[q] = cos*row[p]-sin*row[q], sin*row[p]+cos*row[q]
	}
	a[p][q], a[q][p] = 0, 0
}

// cholesky returns the lower triangular root of a positive definite matrix, with
// the root's inverse and log determinant. It reads only the lower triangle.
func (a matrix) cholesky() (root, inverse matrix, logDet float64) {
	root, inverse = newMatrix(len(a)), newMatrix(len(a))
	for i, row := range root {
		for j := range i {
			row[j] = (a[i][j] - dot(row[:j], root[j])) / root[j][j]
		}
		row[i] = math.Sqrt(a[i][i] - dot(row[:i], row))
		logDet += math.Log(row[i])
		inverse[i][i] = 1 / row[i]
		for k := range i {
			for j, v := range inverse[k][:k+1] {
				inverse[i][j] -= row[k] / row[i] * v
			}
		}
	}
	return root, inverse, logDet
}
