package gp

import "github.com/krige/krige/linalg/packed"

// A table is a model's own data, with all that follows from them and the mean
// alone. Once it has its mean it never changes.
type table struct {
	Data
	mean     Mean
	rowNoise []float64 // YErr²
	target   []float64 // Y, less the mean where that is a MeanFunc
	offset   float64   // the constant to take from target

	// A Trend is offset plus a combination of the basis functions: 1, and for
	// Linear (x − origin)/scale for each input. Far from their origin, as Unix
	// times are, inputs would be collinear with the 1.
	basis         [][]float64 // at the rows
	origin, scale []float64
}

// blank returns an empty table for rows like those of d, with room for so many.
func (d *Data) blank(room int) *table {
	t, inputs := new(table), d.X.Cols
	t.X.Cols, t.X.Stride = inputs, inputs
	t.X.Data, t.Y = make([]float64, 0, room*inputs), make([]float64, 0, room)
	if d.YErr != nil {
		t.YErr = make([]float64, 0, room)
	}
	return t
}

// clone copies all rows.
func (d *Data) clone() *table {
	room := d.X.Rows
	if d.X.Stride == d.X.Cols {
		room = 0 // one append takes all rows, and need not zero what it allocates
	}
	c := d.blank(room)
	c.push(d, 0, d.X.Rows)
	return c
}

// pick copies the given rows.
func (d *Data) pick(rows []int) *table {
	p := d.blank(len(rows))
	for _, i := range rows {
		p.push(d, i, i+1)
	}
	return p
}

// without copies all but the given rows, which ascend.
func (d *Data) without(rows []int) *table {
	left := d.X.Rows - len(rows)
	w := d.blank(min(d.X.Rows, 2*left)) // a sliding window fills the room again
	from := 0
	for _, i := range rows {
		w.push(d, from, i)
		from = i + 1
	}
	w.push(d, from, d.X.Rows)
	return w
}

// setMean completes a table that holds only data.
func (t *table) setMean(mean Mean) error {
	t.mean = mean
	return t.derive(0)
}

// with returns a table that has the rows of d as well. It shares the storage of
// t, and writes only past its end.
func (t *table) with(d *Data) (*table, error) {
	next := *t
	next.push(d, 0, d.X.Rows)
	return &next, next.derive(t.X.Rows)
}

// derive works out all that depends on the rows from a given one on.
func (t *table) derive(from int) error {
	if t.YErr != nil {
		t.rowNoise = packed.Lengthen(t.rowNoise, t.X.Rows)
		for i := from; i < t.X.Rows; i++ {
			t.rowNoise[i] = t.YErr[i] * t.YErr[i]
		}
	}
	if err := t.mean.derive(t, from); err != nil {
		return err
	}
	if !finite(t.offset) {
		return errOverflow
	}
	return nil
}
