package kernels

import (
	"strconv"

	"github.com/krige/krige/linalg/message"
)

// format returns the text of a leaf.
func format(k Kernel) string {
	s, arguments := k.spec(), ""
	for role := range RoleUser {
		if p := s.params[role]; p.mode != leftOut {
			arguments += message.Format(", %v=%v", role.String(), p.String())
		}
	}
	for i, p := range s.user {
		if p.mode != leftOut {
			arguments += message.Format(", %v%v=%v", RoleUser.String(), i+1, p.String())
		}
	}
	if s.degree != 0 {
		arguments += message.Format(", "+degreeKey+"=%v", s.degree)
	}
	if s.isotropic {
		arguments += ", " + isotropicKey
	}
	if s.inputs.chosen {
		arguments += ", " + inputsKey + "=" + formatList(s.inputs.numbers, formatInput)
	}
	if arguments == "" {
		return s.name
	}
	return message.Format("%v(%v)", s.name, arguments[len(", "):])
}

// String returns p as it stands in a kernel's text: 2, [1, 2], ~2 or 1:2. The
// zero value, which that text leaves out, gives "".
func (p Param) String() string {
	var text string
	switch {
	case p.mode == leftOut:
	case p.mode == ranged:
		text = message.Format("%v:%v", p.numbers.at(0), p.numbers.at(1))
	case p.count() == 1:
		text = formatNumber(p.numbers.at(0))
	default:
		text = formatList(p.numbers, formatNumber)
	}
	if p.mode == started {
		return "~" + text
	}
	return text
}

func formatList(list numbers, item func(float64) string) string {
	text, separator := []byte("["), ""
	for i := range list.len() {
		text, separator = append(text, separator+item(list.at(i))...), ", "
	}
	return string(text) + "]"
}

// formatNumber returns the shortest text that reads back to the same bits.
func formatNumber(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// formatInput counts a column from 1.
func formatInput(column float64) string { return strconv.FormatFloat(column+1, 'f', 0, 64) }
