package packed

// Set makes t a copy of src, reusing its storage.
func (t *Triangle) Set(src *Triangle) {
	t.resize(src.n)
	for p, panel := range src.panels {
		copy(t.panels[p], panel)
	}
}
