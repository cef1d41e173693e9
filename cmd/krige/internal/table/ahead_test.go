package table

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// Each odd row lies past the sample, so pieces of many sizes meet it as the
// reader's, as a scout's, and across their ends.
func TestThreadsReadAsOne(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var plain strings.Builder
	for i := range 40 {
		fmt.Fprintf(&plain, "g%d;%d;1.%03d;7\r\n", i/7%3, i, i)
	}
	head := "id;x;y;z\r\n" + strings.Repeat("a;1;2;7\n", sampleRows)
	head += "#" + strings.Repeat("-", readSize-len(head)) + "\n"
	sizes := []int{1, 30, 77, 400}
	if testing.Short() {
		sizes = sizes[2:3]
	}
	for name, odd := range map[string]string{
		"a used column settles":   "new;1;0,5;7\n",
		"an unused one settles":   "a;1;2;0,5\n",
		"rows inside quotes":      "\"a\n" + plain.String() + "\";1;2;7\n",
		"ditto marks":             "a;1;2;\"\na;3;4;\"\n",
		"missing values":          "NA;1;2;7\nb;;2;7\n\n# none\n",
		"two errors":              "a;oops;2;7\n" + plain.String() + "a;1\n",
		"two marks in one column": "a;0.5;2;7\n" + plain.String() + "a;0,5;2;7\n",
	} {
		text := head + plain.String() + odd + plain.String()
		readWith := func(threads, size int) (*Table, string) {
			runtime.GOMAXPROCS(threads)
			table, err := read(t.Context(), strings.NewReader(text), Flags{X: "x", Y: "y", By: "id"}, Options{}, size)
			return table, fmt.Sprint(err)
		}
		want, wantErr := readWith(1, len(text))
		for _, size := range sizes {
			if got, err := readWith(4, size); err != wantErr || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: pieces of %d bytes give another table, or the error %s for %s", name, size, err, wantErr)
			}
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	_, err := Read(t.Context(), endless("1,2\n"), "d.csv", Flags{}, Options{MaxBytes: 1 << 18})
	wantError(t, err, "more memory than the limit", "--max-memory")
}
