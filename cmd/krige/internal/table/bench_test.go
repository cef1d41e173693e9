package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

// BenchmarkRead reads a million synthetic rows of each kind.
func BenchmarkRead(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, kind := range []struct {
		name, header string
		flags        Flags
		row          func(i int) string
	}{
		{"17 digits", "x,y", Flags{}, func(int) string { return fmt.Sprintf("%.17g,%.17g", 1000*rng.Float64(), rng.NormFloat64()) }},
		{"7 digits", "x,y", Flags{}, func(int) string { return fmt.Sprintf("%.7g,%.7g", rng.Float64(), rng.NormFloat64()) }},
		{"exponents", "x,y", Flags{}, func(int) string { return fmt.Sprintf("%.18e,%.18e", 1000*rng.Float64(), rng.NormFloat64()) }},
		{"short", "x,y", Flags{}, func(i int) string { return fmt.Sprintf("%.2f,%.3f", float64(i)/100, 15+rng.NormFloat64()) }},
		{"decimal commas", "x;y", Flags{}, func(i int) string { return fmt.Sprintf("%d,%02d;%d,%04d", i/100, i%100, rng.IntN(30), rng.IntN(1e4)) }},
		{"integers", "x,y", Flags{}, func(i int) string { return fmt.Sprintf("%d,%d", i, rng.IntN(100)) }},
		{"dates", "x,y", Flags{}, func(i int) string {
			return fmt.Sprintf("%s,%.4f", time.Unix(61*int64(i), 0).UTC().Format(time.RFC3339), rng.NormFloat64())
		}},
		{"groups", "id,x,y", Flags{X: "x", Y: "y", By: "id"}, func(i int) string {
			return fmt.Sprintf("star%d,%.5f,%.4f", i/300, 1000*rng.Float64(), rng.NormFloat64())
		}},
		{"2 of 8 columns", "x,y,a,b,c,d,e,f", Flags{X: "x", Y: "y"}, func(i int) string {
			return fmt.Sprintf("%d,%.4f,north,12,0.25,2019-11-25,7,1.5", i, rng.NormFloat64())
		}},
	} {
		b.Run(kind.name, func(b *testing.B) {
			text := []byte(kind.header + "\n")
			for i := range 1_000_000 {
				text = append(append(text, kind.row(i)...), '\n')
			}
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(b.Context(), bytes.NewReader(text), kind.flags, Options{Size: int64(len(text)), MaxBytes: 1 << 30}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
