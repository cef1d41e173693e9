package plot_test

import (
	"context"
	"log"
	"os"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// SVG takes the same arguments as Text.
func Example() {
	hours := []float64{0, 1, 2, 3, 8, 9, 10}
	depth := []float64{2.1, 3.4, 4.6, 4.9, 1.2, 1.1, 1.9}
	model, err := gp.Fit(context.Background(), gp.Data{X: linalg.Column(hours), Y: depth}, gp.Config{
		Kernel:   kernels.SquaredExp{Variance: kernels.Fixed(2), Length: kernels.Fixed(2)},
		NoiseVar: kernels.Fixed(0.04),
	})
	if err != nil {
		log.Fatal(err)
	}
	err = plot.Text(os.Stdout, model, plot.Options{
		X:      []plot.Axis{{Label: "hour"}},
		YLabel: "depth (m)",
		Width:  56, Height: 16,
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// depth (m)
	//   │               -----------
	//   │            ⣀⣠⣤⣤•⣤⣄⡀░░░░░░░░-
	//   │         ⣠⡴•⠉⠁ -░░⠈⠙⠳⢦⣄░░░░░░░░-
	// 4 ┤       ⣠⠞⠁░      --░░░⠈⠛⢦⣄░░░░░░░
	//   │     ⣠•⠁            -░░░░⠈⠳⢦⣀░░░░░░
	//   │  -⣠⠞⠁                ░░░░░░⠉⠳⣤⡀░░░░-
	//   │-⣠⠞⠁░                   ░░░░░░░⠙⠶⣄⡀░░░-            --
	// 2 ┤⠞•░                      -░░░░░░░⠈⠙⢦⣄⡀░░-      -- ⢀•⡴
	//   │--                         -░░░░░░░░⠈⠙⠶⣤⣄⣀░---⢀⣀⣤⠶⠋⠁░
	//   │                              -░░░░░░░░░⠈•⠛⠛⠛⠛•⠉- -
	//   │                                  -------------
	//   └─┬─────────┬─────────┬─────────┬─────────┬─────────┬─
	//     0         2         4         6         8        10
	//                            hour
	// • observed   ⠶⠶ mean   ░░ 95% band   -- 95% with noise
}
