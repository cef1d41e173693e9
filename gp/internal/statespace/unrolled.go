package statespace

// These are filter and smooth for a single term of up to three states, which
// then fit in registers. Here h picks the first coordinate, so the first
// element of T is noise/S, and is had without a subtraction.

func (b *block) filter1() {
	a := &b.a[b.model.terms[0].aAt]
	q, gain, out := &b.q[0], &b.gain[0], (*[2]track)(b.filtered)
	m, p := out[0][0], out[1][0]
	for i := range min(b.steps, blockSteps) {
		m, p = a[i]*m, a[i]*a[i]*p+q[i]
		precision, innovation, kept := b.read(i, m, p)
		k := p * precision
		m, p = m+k*innovation, p*kept
		gain[i], out[0][i+1], out[1][i+1] = k, m, p
	}
}

func (b *block) smooth1(lo, hi int) {
	a := &b.a[b.model.terms[0].aAt]
	gain, out := &b.gain[0], (*[2]track)(b.adjoint)
	r, n := b.carry[0], b.carry[1]
	for i := min(hi, blockSteps) - 1; i >= max(lo, 0); i-- {
		k, kept, precision := gain[i], b.kept[i], b.precision[i]
		pull := precision * b.innovation[i]
		b.weight[i], b.inverse[i] = pull-k*r, precision+k*(k*n)
		r, n = kept*r+pull, kept*kept*n+precision
		out[0][i], out[1][i] = r, n
		r, n = a[i]*r, a[i]*a[i]*n
	}
	b.carry[0], b.carry[1] = r, n
}

func (b *block) filter2() {
	a := (*[4]track)(b.a[b.model.terms[0].aAt:])
	q, gain, out := (*[3]track)(b.q), (*[2]track)(b.gain), (*[5]track)(b.filtered)
	m0, m1, p00, p10, p11 := out[0][0], out[1][0], out[2][0], out[3][0], out[4][0]
	for i := range min(b.steps, blockSteps) {
		a00, a01, a10, a11 := a[0][i], a[1][i], a[2][i], a[3][i]
		m0, m1 = a00*m0+a01*m1, a10*m0+a11*m1
		x00, x01 := a00*p00+a01*p10, a00*p10+a01*p11
		x10, x11 := a10*p00+a11*p10, a10*p10+a11*p11
		p00 = q[0][i] + x00*a00 + x01*a01
		p10 = q[1][i] + x00*a10 + x01*a11
		p11 = q[2][i] + x10*a10 + x11*a11

		precision, innovation, kept := b.read(i, m0, p00)
		k0, k1 := p00*precision, p10*precision
		m0, m1 = m0+k0*innovation, m1+k1*innovation
		p00, p10, p11 = p00*kept, p10*kept, p11-k1*p10
		gain[0][i], gain[1][i] = k0, k1
		out[0][i+1], out[1][i+1], out[2][i+1], out[3][i+1], out[4][i+1] = m0, m1, p00, p10, p11
	}
}

func (b *block) smooth2(lo, hi int) {
	a := (*[4]track)(b.a[b.model.terms[0].aAt:])
	gain, out, c := (*[2]track)(b.gain), (*[5]track)(b.adjoint), (*[5]float64)(b.carry)
	r0, r1, n00, n10, n11 := c[0], c[1], c[2], c[3], c[4]
	for i := min(hi, blockSteps) - 1; i >= max(lo, 0); i-- {
		k0, k1, kept, precision := gain[0][i], gain[1][i], b.kept[i], b.precision[i]
		pull := precision*b.innovation[i] - k1*r1
		g0, g1 := k1*n10, k1*n11
		b.weight[i], b.inverse[i] = pull-k0*r0, precision+k0*(k0*n00+2*g0)+k1*g1
		r0 = kept*r0 + pull
		n10 = kept*n10 - g1
		n00 = precision + kept*(kept*n00-g0) - k1*n10
		out[0][i], out[1][i], out[2][i], out[3][i], out[4][i] = r0, r1, n00, n10, n11

		a00, a01, a10, a11 := a[0][i], a[1][i], a[2][i], a[3][i]
		r0, r1 = a00*r0+a10*r1, a01*r0+a11*r1
		x00, x01 := a00*n00+a10*n10, a00*n10+a10*n11
		x10, x11 := a01*n00+a11*n10, a01*n10+a11*n11
		n00, n10, n11 = x00*a00+x01*a10, x00*a01+x01*a11, x10*a01+x11*a11
	}
	*c = [5]float64{r0, r1, n00, n10, n11}
}

func (b *block) filter3() {
	a := (*[9]track)(b.a[b.model.terms[0].aAt:])
	q, gain, out := (*[6]track)(b.q), (*[3]track)(b.gain), (*[9]track)(b.filtered)
	m0, m1, m2 := out[0][0], out[1][0], out[2][0]
	p00, p10, p11, p20, p21, p22 := out[3][0], out[4][0], out[5][0], out[6][0], out[7][0], out[8][0]
	for i := range min(b.steps, blockSteps) {
		a00, a01, a02 := a[0][i], a[1][i], a[2][i]
		a10, a11, a12 := a[3][i], a[4][i], a[5][i]
		a20, a21, a22 := a[6][i], a[7][i], a[8][i]
		m0, m1, m2 = a00*m0+a01*m1+a02*m2, a10*m0+a11*m1+a12*m2, a20*m0+a21*m1+a22*m2
		x00, x01, x02 := a00*p00+a01*p10+a02*p20, a00*p10+a01*p11+a02*p21, a00*p20+a01*p21+a02*p22
		x10, x11, x12 := a10*p00+a11*p10+a12*p20, a10*p10+a11*p11+a12*p21, a10*p20+a11*p21+a12*p22
		x20, x21, x22 := a20*p00+a21*p10+a22*p20, a20*p10+a21*p11+a22*p21, a20*p20+a21*p21+a22*p22
		p00 = (q[0][i] + x00*a00) + (x01*a01 + x02*a02)
		p10 = (q[1][i] + x00*a10) + (x01*a11 + x02*a12)
		p20 = (q[3][i] + x00*a20) + (x01*a21 + x02*a22)
		p11 = (q[2][i] + x10*a10) + (x11*a11 + x12*a12)
		p21 = (q[4][i] + x10*a20) + (x11*a21 + x12*a22)
		p22 = (q[5][i] + x20*a20) + (x21*a21 + x22*a22)

		precision, innovation, kept := b.read(i, m0, p00)
		k0, k1, k2 := p00*precision, p10*precision, p20*precision
		m0, m1, m2 = m0+k0*innovation, m1+k1*innovation, m2+k2*innovation
		p11, p21, p22 = p11-k1*p10, p21-k2*p10, p22-k2*p20
		p00, p10, p20 = p00*kept, p10*kept, p20*kept
		gain[0][i], gain[1][i], gain[2][i] = k0, k1, k2
		out[0][i+1], out[1][i+1], out[2][i+1] = m0, m1, m2
		out[3][i+1], out[4][i+1], out[5][i+1], out[6][i+1], out[7][i+1], out[8][i+1] = p00, p10, p11, p20, p21, p22
	}
}

func (b *block) smooth3(lo, hi int) {
	a := (*[9]track)(b.a[b.model.terms[0].aAt:])
	gain, out, c := (*[3]track)(b.gain), (*[9]track)(b.adjoint), (*[9]float64)(b.carry)
	r0, r1, r2, n00, n10, n11, n20, n21, n22 := c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8]
	for i := min(hi, blockSteps) - 1; i >= max(lo, 0); i-- {
		k0, k1, k2, kept, precision := gain[0][i], gain[1][i], gain[2][i], b.kept[i], b.precision[i]
		pull := precision*b.innovation[i] - (k1*r1 + k2*r2)
		g0, g1, g2 := k1*n10+k2*n20, k1*n11+k2*n21, k1*n21+k2*n22
		b.weight[i], b.inverse[i] = pull-k0*r0, precision+k0*(k0*n00+2*g0)+k1*g1+k2*g2
		r0 = kept*r0 + pull
		n10, n20 = kept*n10-g1, kept*n20-g2
		n00 = (precision + kept*(kept*n00-g0)) - (k1*n10 + k2*n20)
		out[0][i], out[1][i], out[2][i] = r0, r1, r2
		out[3][i], out[4][i], out[5][i], out[6][i], out[7][i], out[8][i] = n00, n10, n11, n20, n21, n22

		a00, a01, a02 := a[0][i], a[1][i], a[2][i]
		a10, a11, a12 := a[3][i], a[4][i], a[5][i]
		a20, a21, a22 := a[6][i], a[7][i], a[8][i]
		r0, r1, r2 = a00*r0+a10*r1+a20*r2, a01*r0+a11*r1+a21*r2, a02*r0+a12*r1+a22*r2
		x00, x01, x02 := a20*n20+a10*n10+a00*n00, a00*n10+a10*n11+a20*n21, a00*n20+a10*n21+a20*n22
		x10, x11, x12 := a21*n20+a11*n10+a01*n00, a01*n10+a11*n11+a21*n21, a01*n20+a11*n21+a21*n22
		x20, x21, x22 := a22*n20+a12*n10+a02*n00, a02*n10+a12*n11+a22*n21, a02*n20+a12*n21+a22*n22
		n00, n10, n20 = x02*a20+x01*a10+x00*a00, x02*a21+x01*a11+x00*a01, x02*a22+x01*a12+x00*a02
		n11, n21, n22 = x12*a21+x11*a11+x10*a01, x12*a22+x11*a12+x10*a02, x22*a22+x21*a12+x20*a02
	}
	*c = [9]float64{r0, r1, r2, n00, n10, n11, n20, n21, n22}
}
