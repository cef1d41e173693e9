package table

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// Each file has something late in it that a thread which reads ahead could get wrong.
func TestThreadsReadAsOneDoes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const rows = 9000
	padding := strings.Repeat("p", 300) // makes the file several blocks long
	for name, odd := range map[string]string{
		"nothing":        "",
		"missing label":  ";a;1.234;7;\n",
		"decimal mark":   "z;a;1,5;7;\n",
		"short row":      "z;a;1.234;7\n",
		"error":          "z;a;1.234;seven;\n",
		"lone return":    "z;a;1.234;7;\r",
		"quote of lines": "z;a;1.234;7;\"" + strings.Repeat("z;a;1.234;7;"+padding+"\n", 4000) + "\"\n",
	} {
		for _, at := range []int{rows / 4, rows * 2 / 3} {
			var file strings.Builder
			file.WriteString("id;kind;x;y;note\n")
			for i := range rows {
				if i == at {
					file.WriteString(odd)
				}
				fmt.Fprintf(&file, "g%d;k%d;1.%03d;%d.5;%s\n", i/70%50, i%7*(i/2000), i%1000, i, padding)
			}
			flags := Flags{X: "x", Y: "y", Category: "kind", By: "id"}
			runtime.GOMAXPROCS(1)
			want, wantErr := readText(file.String(), flags, Options{})
			runtime.GOMAXPROCS(4)
			got, err := readText(file.String(), flags, Options{Size: int64(file.Len()), MaxBytes: 1 << 30})
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(got, want) || (err != nil) != (name == "error") {
				t.Errorf("%s at row %d: the tables differ, or the errors do: %v and %v", name, at, err, wantErr)
			}
		}
	}
}
