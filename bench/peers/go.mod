module github.com/krige/krige/bench/peers

go 1.24.0

require (
	github.com/krige/krige v0.0.0
	gonum.org/v1/gonum v0.17.0
)

require golang.org/x/sys v0.41.0 // indirect

replace github.com/krige/krige => ../..
