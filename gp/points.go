package gp

import (
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// checkPoints refuses a model that is not fitted, and points that it cannot take.
func (m *Model) checkPoints(x linalg.Matrix) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := checkFinite("x", x); err != nil {
		return err
	}
	if err := m.checkCoordinates(x); err != nil || m.config.Inputs == nil {
		return err
	}
	if err := inputs(m.config.Inputs).checkLevels(x); err != nil {
		return err
	}
	return m.best().checkCovered(x)
}

// checkCoordinates refuses finite points with the wrong number of inputs, or with
// an impossible one such as a latitude of 120. It lets unknown levels pass.
func (m *Model) checkCoordinates(x linalg.Matrix) error {
	if x.Cols != m.data.X.Cols {
		return errorf("the model has %s, but x has %d", phrase.Plural(m.data.X.Cols, "input"), x.Cols)
	}
	if err := m.place.check(x); err != nil {
		return err
	}
	err := m.best().checkPoints(x)
	if err != nil && inputs(m.config.Inputs).checkLevels(x) != nil {
		return nil // the caller decides whether new levels are welcome
	}
	return err
}

func checkDestination(dst linalg.Matrix, rows, cols int) error {
	if err := dst.Check(); err != nil {
		return wrap("dst", err)
	}
	if dst.Rows != rows || dst.Cols != cols {
		return errorf("dst is %d×%d, but must be %d×%d", dst.Rows, dst.Cols, rows, cols)
	}
	return nil
}

func checkResult(dst linalg.Matrix) error {
	if dst.CheckFinite() != nil {
		return errOverflow
	}
	return nil
}
