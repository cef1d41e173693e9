package geotiff

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// The tags are those of TIFF 6.0, GeoTIFF and GDAL.
const (
	tagImageWidth      = 256
	tagImageLength     = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagStripOffsets    = 273
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripByteCounts = 279
	tagPlanarConfig    = 284
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagModelPixelScale = 33550
	tagModelTiepoint   = 33922
	tagGeoKeyDirectory = 34735
	tagGDALMetadata    = 42112
)

const (
	valueBytes = 8

	// A reader loads a strip of rows at a time. Strips have about this size.
	stripBytes = 64 << 10
)

// fields describes r in ascending order of tags, as TIFF requires, for pixels
// that start at the given offset in the file.
func (r Raster) fields(pixelsAt int64) []field {
	const uncompressed, blackIsZero, interleaved, unspecified, floatingPoint = 1, 1, 1, 0, 3

	bands, rows := len(r.Bands), int64(r.North.N)
	rowBytes := int64(r.East.N) * int64(bands) * valueBytes
	stripRows := min(max(1, stripBytes/rowBytes), rows)
	strips := (rows + stripRows - 1) / stripRows
	west, _ := r.East.edges()
	_, north := r.North.edges()

	fields := []field{
		long(tagImageWidth, int64(r.East.N)),
		long(tagImageLength, rows),
		shorts(tagBitsPerSample, slices.Repeat([]int{8 * valueBytes}, bands)...),
		shorts(tagCompression, uncompressed),
		shorts(tagPhotometric, blackIsZero),
		longs(tagStripOffsets, strips, func(i int64) int64 { return pixelsAt + i*stripRows*rowBytes }),
		shorts(tagSamplesPerPixel, bands),
		long(tagRowsPerStrip, stripRows),
		longs(tagStripByteCounts, strips, func(i int64) int64 { return min(stripRows, rows-i*stripRows) * rowBytes }),
		shorts(tagPlanarConfig, interleaved),
		shorts(tagExtraSamples, slices.Repeat([]int{unspecified}, bands-1)...),
		shorts(tagSampleFormat, slices.Repeat([]int{floatingPoint}, bands)...),
		doubles(tagModelPixelScale, r.East.step(), r.North.step(), 0),
		doubles(tagModelTiepoint, 0, 0, 0, west, north, 0), // It ties down the first pixel's outer corner.
		shorts(tagGeoKeyDirectory, r.geoKeys()...),
		ascii(tagGDALMetadata, r.bandNames()),
	}
	return slices.DeleteFunc(fields, func(f field) bool { return f.count == 0 })
}

// geoKeys returns the keys that name the coordinate system, if there is one.
func (r Raster) geoKeys() []int {
	if !r.WGS84 {
		return nil
	}
	// A key is its number, 0 for a value that is held in place, 1, and the value.
	return []int{
		1, 1, 0, 3, // Version 1, revision 1.0, three keys.
		1024, 0, 1, 2, // The model is geographic.
		1025, 0, 1, 1, // A pixel is an area.
		2048, 0, 1, 4326, // The system is EPSG:4326.
	}
}

// bandNames returns the XML from which GDAL takes the names, since TIFF itself
// has no place for them.
func (r Raster) bandNames() string {
	var xml strings.Builder
	for i, name := range r.Bands {
		// GDAL unescapes the text once more after it has parsed the XML.
		fmt.Fprintf(&xml, `<Item name="DESCRIPTION" sample="%d" role="description">%s</Item>`,
			i, html.EscapeString(html.EscapeString(name)))
	}
	return "<GDALMetadata>" + xml.String() + "</GDALMetadata>"
}
