package kernels

import "strconv"

func format(k Kernel) string { return string(appendKernel(nil, k, false)) }

func appendKernel(b []byte, k Kernel, isFactor bool) []byte {
	s := k.spec()
	if s.parts == nil {
		return appendLeaf(b, &s)
	}
	if s.name == sumName && isFactor {
		return append(appendKernel(append(b, '('), k, false), ')')
	}
	operator := " + "
	if s.name == productName {
		operator = " * "
	}
	for i, part := range s.parts {
		if i > 0 {
			b = append(b, operator...)
		}
		b = appendKernel(b, part, s.name == productName)
	}
	return b
}

func appendLeaf(b []byte, s *spec) []byte {
	b = append(b, s.name...)
	bare, separator := len(b), "("
	key := func(text string) []byte {
		b = append(append(b, separator...), text...)
		separator = ", "
		return b
	}
	for role := range RoleUser {
		if p := s.params[role]; p.mode != leftOut {
			b = appendParam(key(role.String()+"="), p)
		}
	}
	for i, p := range s.user {
		if p.mode != leftOut {
			b = appendParam(key(RoleUser.String()+strconv.Itoa(i+1)+"="), p)
		}
	}
	if s.degree != 0 {
		b = strconv.AppendInt(key(degreeKey+"="), int64(s.degree), 10)
	}
	if s.isotropic {
		b = key(isotropicKey)
	}
	if s.inputs.chosen {
		columns := s.inputs.Columns()
		b = appendList(key(inputsKey+"="), len(columns), func(i int) string { return strconv.Itoa(columns[i] + 1) })
	}
	if len(b) > bare {
		b = append(b, ')')
	}
	return b
}

func appendParam(b []byte, p Param) []byte {
	number := func(i int) string { return formatNumber(p.numbers.at(i)) }
	switch p.mode {
	case leftOut:
		return b
	case ranged:
		return append(b, number(0)+":"+number(1)...)
	case started:
		b = append(b, '~')
	}
	if p.count() == 1 {
		return append(b, number(0)...)
	}
	return appendList(b, p.count(), number)
}

func appendList(b []byte, n int, item func(i int) string) []byte {
	b = append(b, '[')
	for i := range n {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = append(b, item(i)...)
	}
	return append(b, ']')
}

// formatNumber returns the shortest text that reads back to the same bits.
func formatNumber(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
