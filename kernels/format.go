package kernels

import (
	"strconv"
	"strings"

	"github.com/krige/krige/kernels/eval"
)

const inputsKey = "inputs"

// options lists the words that stand without a value in a leaf's text.
var options = [...]struct {
	key    string
	option eval.Option
}{{"isotropic", eval.Isotropic}, {"rotated", eval.Rotated}, {"sphere", eval.Sphere}}

// format returns the text of a leaf.
func format(k Kernel) string {
	s := k.Spec()
	var arguments []string
	for i, arg := range s.Args {
		key := arg.Role.String()
		if arg.Role == eval.RoleUser {
			key += strconv.Itoa(i)
		}
		if arg.Given.Mode != eval.LeftOut {
			arguments = append(arguments, key+"="+Param{arg.Given}.String())
		}
	}
	if s.Whole.Value != 0 {
		arguments = append(arguments, s.Whole.Key+"="+strconv.Itoa(s.Whole.Value))
	}
	for _, o := range options {
		if s.Has(o.option) {
			arguments = append(arguments, o.key)
		}
	}
	if s.Inputs != nil {
		arguments = append(arguments, inputsKey+"="+formatList(s.Inputs, func(column int) string { return strconv.Itoa(column + 1) }))
	}
	if arguments == nil {
		return s.Name
	}
	return s.Name + "(" + strings.Join(arguments, ", ") + ")"
}

// String returns p as it stands in a kernel's text: 2, [1, 2], ~2 or 1:2. The
// zero value, which that text leaves out, gives "".
func (p Param) String() string {
	var text string
	switch list := p.given.List; {
	case p.given.Mode == eval.LeftOut:
	case p.given.Mode == eval.Ranged:
		text = formatNumber(list.At(0)) + ":" + formatNumber(list.At(1))
	case list.Len() == 1:
		text = formatNumber(list.At(0))
	default:
		text = formatList(list.Values(), formatNumber)
	}
	if p.given.Mode == eval.Started {
		return "~" + text
	}
	return text
}

func formatList[T any](list []T, item func(T) string) string {
	texts := make([]string, len(list))
	for i, v := range list {
		texts[i] = item(v)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// formatNumber returns the shortest text that reads back to the same bits.
func formatNumber(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
