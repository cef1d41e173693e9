// Package fuzz holds the evidence that krige is right, as tests through the
// public API: results of other libraries, LAPACK's test ratios, properties and
// fuzz targets. It has no code to import. docs/accuracy.md reports the figures.
package fuzz
