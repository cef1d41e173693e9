package kernels

import (
	"fmt"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

// Text holds a kernel of any type where it is to be decoded, as in a struct that
// is read from JSON. It is encoded as the kernel's text form, and a nil kernel as
// the empty text.
type Text struct {
	Kernel Kernel
}

// MarshalText returns the text form of the kernel.
func (t Text) MarshalText() ([]byte, error) {
	if t.Kernel == nil {
		return []byte{}, nil
	}
	return marshal(t.Kernel)
}

// UnmarshalText reads the text form of any kernel.
func (t *Text) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		t.Kernel = nil
		return nil
	}
	return unmarshal(&t.Kernel, text)
}

// marshal returns the text of k, provided that it can be read back.
func marshal(k Kernel) ([]byte, error) {
	if err := eval.Validate(k); err != nil {
		return nil, err
	}
	if name := funcIn(k.Spec()); name != "" {
		return nil, &eval.KernelError{Reason: name + " holds a Go function, so it cannot be written as text"}
	}
	return []byte(k.String()), nil
}

// funcIn returns the name of a leaf in or under s that holds a Go function, or "".
func funcIn(s *eval.Spec) string {
	for _, part := range s.Parts {
		if name := funcIn(part); name != "" {
			return name
		}
	}
	if s.HasFunc {
		return s.Name
	}
	return ""
}

// unmarshal parses a kernel that must have the type K. An error leaves dst as it is.
func unmarshal[K Kernel](dst *K, text []byte) error {
	parsed, err := Parse(string(text))
	if err != nil {
		return err
	}
	k, ok := parsed.(K)
	if !ok {
		return &ParseError{Reason: fmt.Sprintf("%s is no %T; a kernels.Text holds any kernel", phrase.Quote(parsed.String()), *dst)}
	}
	*dst = k
	return nil
}

// MarshalText returns the text of [Param.String], or an error if that could not
// be read back.
func (p Param) MarshalText() ([]byte, error) {
	if p.given.Mode != eval.LeftOut && p.given.List.Len() == 0 {
		return nil, &eval.KernelError{Reason: "a parameter has no value"}
	}
	return []byte(p.String()), nil
}

// UnmarshalText reads the text of [Param.String].
func (p *Param) UnmarshalText(text []byte) error {
	in, err := newParser(string(text), nil)
	if err != nil {
		return err
	}
	var parsed Param
	if in.token != "" {
		if parsed, err = in.param("a parameter"); err != nil {
			return err
		}
	}
	if in.token != "" {
		return in.expected("the end of the text")
	}
	*p = parsed
	return nil
}
