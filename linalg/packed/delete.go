package packed

// Delete makes t the factor of A without row and column i, in O(n²).
//
// Dropping row i of L leaves its column i, v, as a surplus. Plane rotations
// fold v into the columns after it, which is stable and cannot fail.
func (t *Triangle) Delete(i int) {
	cos, sin := t.rotations()
	for p := i / lanes; p < blocks(t.n-1); p++ {
		v := t.closeGap(p, i)
		t.foldIn(p, &v, i, cos, sin)
	}
	t.resize(t.n - 1)
}

// closeGap moves the rows of panel p past row i up by one, and its columns past
// column i left by one. It returns what column i held in the rows now there.
func (t *Triangle) closeGap(p, i int) (v [lanes]float64) {
	panel, cols := t.panels[p], lanes*(p+1)
	kept := max(0, i-lanes*p) // the rows of this panel that are above row i
	copy(v[kept:], panel[lanes*i+kept+1:lanes*(i+1)])
	if kept == 0 {
		copy(panel[:lanes*i], panel[1:])
	} else {
		for j := range i {
			copy(panel[lanes*j+kept:], panel[lanes*j+kept+1:lanes*(j+1)])
		}
	}
	copy(panel[lanes*i:], panel[min(lanes*(i+1)+1, lanes*cols):lanes*cols])

	// The last row comes from the next panel, or is new padding.
	const last = lanes - 1
	if p+1 == len(t.panels) {
		for j := range cols {
			panel[lanes*j+last] = 0
		}
		panel[lanes*cols-1] = 1
		return v
	}
	next := t.panels[p+1]
	for j := range i {
		panel[lanes*j+last] = next[lanes*j]
	}
	v[last] = next[lanes*i]
	for j := i; j < cols; j++ {
		panel[lanes*j+last] = next[lanes*(j+1)]
	}
	return v
}
