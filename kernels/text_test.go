package kernels_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/krige/krige/kernels"
)

func TestJSON(t *testing.T) {
	type settings struct {
		Any, None                     kernels.Text
		One                           kernels.Matern32
		Fixed, Start, Within, LeftOut kernels.Param
	}
	in := settings{
		Any: kernels.Text{Kernel: parse(t, "se + cycle(period=1) * rq")}, One: kernels.Matern32{Rotated: true},
		Fixed: kernels.Fixed(1, 2), Start: kernels.Start(-3), Within: kernels.Range(0.5, 2),
	}
	const want = `{"Any":"se + cycle(period=1) * rq","None":"","One":"matern32(rotated)","Fixed":"[1, 2]","Start":"~-3","Within":"0.5:2","LeftOut":""}`
	if got, err := json.Marshal(in); string(got) != want || err != nil {
		t.Errorf("got %s and the error %v, want %s", got, err, want)
	}
	var out settings
	if err := json.Unmarshal([]byte(want), &out); out != in || err != nil {
		t.Errorf("got %v and the error %v, want %v", out, err, in)
	}
	for _, text := range []string{`{"One":"se"}`, `{"Any":"se("}`, `{"Fixed":"1 2"}`, `{"Start":"~"}`} {
		if err := json.Unmarshal([]byte(text), &out); !errors.Is(err, kernels.ErrInvalid) || out != in {
			t.Errorf("%s: got %v and the error %v", text, out, err)
		}
	}
}

func TestWhatCannotBeReadIsNotWritten(t *testing.T) {
	for _, v := range []any{
		kernels.Sum(kernels.Linear{}, kernels.Func{Cov: tilted}), kernels.Radial{Profile: kinkedProfile},
		kernels.Sum(), kernels.SquaredExp{Length: kernels.Fixed(-1)}, kernels.Fixed(),
		kernels.Text{Kernel: (*kernels.Linear)(nil)},
	} {
		if text, err := json.Marshal(v); !errors.Is(err, kernels.ErrInvalid) {
			t.Errorf("got %s and the error %v", text, err)
		}
	}
}
