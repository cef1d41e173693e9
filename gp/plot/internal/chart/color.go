package chart

import "fmt"

// A color is an amount each of red, green and blue.
type color = [3]uint8

func hexColor(c color) string { return fmt.Sprintf("#%x", c) }

// The page shows through, so every colour is a middle tone, with a contrast of
// about 3 or more against both white and near-black.
var (
	inkColor = color{0x73, 0x7b, 0x85}

	blueColor   = color{0x2b, 0x7d, 0xe9}
	orangeColor = color{0xd9, 0x69, 0x0f}
	greenColor  = color{0x1a, 0x9a, 0x5c}
	violetColor = color{0xa0, 0x62, 0xe0}
	redColor    = color{0xe0, 0x31, 0x5b}

	kindColors = [...]color{
		OuterBand: blueColor, Band: blueColor, Draw: violetColor, Points: orangeColor,
		Reference: greenColor, Mean: blueColor, Sites: inkColor, Outliers: redColor,
	}
	seriesColors = [MaxSeries]color{
		blueColor, orangeColor, greenColor, violetColor, redColor,
		{0x0f, 0x9f, 0xb5}, {0xa3, 0x93, 0x00}, {0xdb, 0x5f, 0xbd}, {0x96, 0x64, 0x46}, {0x6b, 0x72, 0x8f},
	}
)

// color returns that of the layer's series, or else that of its kind.
func (l Layer) color() color {
	switch {
	case l.Series == Neutral:
		return inkColor
	case l.Series > 0:
		return seriesColors[l.Series-1]
	}
	return kindColors[l.Kind]
}
