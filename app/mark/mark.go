// Package mark draws Osmia's mark, a honeycomb cell, as PNG images.
package mark

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

// Look is what the tray's icon says. The looks differ in shape, because a Mac draws them all in one colour.
type Look int

// The looks.
const (
	Stopped  Look = iota // a faint, empty cell
	Idle                 // an empty cell
	Working              // a cell half full
	NeedsYou             // a full cell with an exclamation mark
)

var (
	honey = color.NRGBA{R: 0xe0, G: 0x9a, B: 0x1b}
	wax   = color.NRGBA{R: 0x26, G: 0x21, B: 0x1a}
)

// traySize is twice the height of a menu bar's icon, for dense screens.
const traySize = 44

// Tray is the icon in honey. A Mac uses only its outline, as a template.
func Tray(look Look) []byte {
	return render(traySize, func(x, y, pixel float64) color.NRGBA {
		opacity := cover(cell(look, x, y), pixel)
		if look == Stopped {
			opacity *= 0.4
		}
		return mix(honey, honey, 0, opacity)
	})
}

// App is the application's icon, size pixels square.
func App(size int) []byte {
	return render(size, func(x, y, pixel float64) color.NRGBA {
		const zoom = 1.7
		tile := math.Hypot(max(math.Abs(x)-0.44, 0), max(math.Abs(y)-0.44, 0)) - 0.36
		nest := max(hexagon(zoom*x, zoom*y)/zoom, 0.2-math.Hypot(x, y))
		return mix(wax, honey, cover(nest, pixel), cover(tile, pixel))
	})
}

// cell is the distance from a point to the look's shape, negative inside it.
func cell(look Look, x, y float64) float64 {
	const wall, gap = 0.16, 0.13
	full := hexagon(x, y)
	walls := max(full, -full-wall)
	switch look {
	case Working:
		return min(walls, max(full+wall+gap, -y-0.05))
	case NeedsYou:
		stroke := math.Hypot(x, y-min(max(y, -0.42), 0.06)) - 0.115
		dot := math.Hypot(x, y-0.42) - 0.125
		return max(full, -min(stroke, dot))
	default:
		return walls
	}
}

func hexagon(x, y float64) float64 {
	return max(math.Abs(x), math.Abs(x)/2+math.Abs(y)*math.Sqrt(3)/2) - 0.82
}

// cover is how much of a pixel a shape covers, which smooths its edge.
func cover(distance, pixel float64) float64 { return min(max(0.5-distance/pixel, 0), 1) }

func mix(from, to color.NRGBA, share, opacity float64) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.NRGBA{R: channel(from.R, to.R), G: channel(from.G, to.G), B: channel(from.B, to.B), A: uint8(255 * opacity)}
}

// render paints a square whose coordinates run from -1 to 1.
func render(size int, paint func(x, y, pixel float64) color.NRGBA) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	pixel := 2 / float64(size)
	for y := range size {
		for x := range size {
			picture.SetNRGBA(x, y, paint((float64(x)+0.5)*pixel-1, (float64(y)+0.5)*pixel-1, pixel))
		}
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // Writing to memory cannot fail.
	return out.Bytes()
}
