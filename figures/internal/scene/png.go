package scene

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// dpi is the resolution of PNG files, in dots per inch.
const dpi = 300

// EncodePNG returns s as a PNG file at 300 dots per inch.
func (s *Scene) EncodePNG() ([]byte, error) {
	source := image.NewRGBA(image.Rect(0, 0, int(math.Round(s.Width.Dots(dpi))), int(math.Round(s.Height.Dots(dpi)))))
	context := gg.NewContextForRGBA(source) // a context that vgimg creates would copy the image
	context.SetLineCapButt()
	context.InvertY()
	canvas := vgimg.NewWith(vgimg.UseImageWithContext(source, context), vgimg.UseDPI(dpi))
	for i := range s.items {
		it := &s.items[i]
		canvas.SetColor(it.color)
		switch {
		case it.path == nil:
			var text vg.Path
			for _, g := range it.line.Glyphs {
				text = append(text, it.computeGlyphOutline(g)...)
			}
			canvas.Fill(text)
		case it.strokeWidth == 0:
			for _, strip := range splitPolygon(it.path) {
				canvas.Fill(strip)
			}
		default:
			canvas.SetLineWidth(it.strokeWidth)
			canvas.SetLineDash(it.dashes, 0)
			for _, piece := range splitPolyline(decimatePolyline(it.path)) {
				canvas.Stroke(piece)
			}
		}
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, quantizeImage(source))
	return insertResolutionChunk(file.Bytes()), err
}

// quantizeImage converts source to a palette of its most frequent colours, which makes the file several times smaller
// and faster to encode. The other colours occur on antialiased edges, and are mapped to the nearest palette entry.
// Colours are counted in coarse bins, so that the palette covers the edges of every drawing colour.
func quantizeImage(source *image.RGBA) *image.Paletted {
	const (
		binMask        = 0xF0F0F0 // the 4 high bits of red, green and blue
		maxPaletteSize = 256
	)
	// A bin is represented by the colour of its longest run.
	type colorBin struct{ pixelCount, maxRunLength, rgba uint32 }
	bins := map[uint32]*colorBin{}
	visitColorRuns(source, func(rgba uint32, from, to int) {
		bin := bins[rgba&binMask]
		if bin == nil {
			bin = &colorBin{}
			bins[rgba&binMask] = bin
		}
		runLength := uint32(to - from)
		bin.pixelCount += runLength
		if runLength > bin.maxRunLength {
			bin.maxRunLength = runLength
			bin.rgba = rgba
		}
	})
	binsByFrequency := slices.SortedFunc(maps.Values(bins), func(a, b *colorBin) int {
		return cmp.Or(cmp.Compare(b.pixelCount, a.pixelCount), cmp.Compare(a.rgba, b.rgba))
	})
	var palette color.Palette
	for _, bin := range binsByFrequency[:min(maxPaletteSize, len(binsByFrequency))] {
		palette = append(palette, unpackOpaqueColor(bin.rgba))
	}
	result := image.NewPaletted(source.Rect, palette)
	paletteIndices := map[uint32]uint8{}
	visitColorRuns(source, func(rgba uint32, from, to int) {
		index, ok := paletteIndices[rgba]
		if !ok {
			index = uint8(palette.Index(unpackOpaqueColor(rgba)))
			paletteIndices[rgba] = index
		}
		for i := from; i < to && index > 0; i++ { // the pixels are initialised to index 0
			result.Pix[i] = index
		}
	})
	return result
}

// unpackOpaqueColor converts a little-endian RGBA pixel to a colour with full opacity.
func unpackOpaqueColor(rgba uint32) color.Color {
	return color.RGBA{R: uint8(rgba), G: uint8(rgba >> 8), B: uint8(rgba >> 16), A: 255}
}

// visitColorRuns calls visit for each maximal run of pixels of one colour, in order. The run consists of the pixel
// indices [from, to), and rgba is its little-endian pixel value.
func visitColorRuns(source *image.RGBA, visit func(rgba uint32, from, to int)) {
	pix := source.Pix
	for from := 0; from < len(pix); {
		rgba := binary.LittleEndian.Uint32(pix[from:])
		to := from + 4
		// A block that equals itself shifted by one pixel has one colour, so long runs are skipped in blocks.
		const stride = 128 // bytes
		for to+stride <= len(pix) && bytes.Equal(pix[to-4:to-4+stride], pix[to:to+stride]) {
			to += stride
		}
		for to < len(pix) && binary.LittleEndian.Uint32(pix[to:]) == rgba {
			to += 4
		}
		visit(rgba, from/4, to/4)
		from = to
	}
}

// insertResolutionChunk inserts into a PNG file the pHYs chunk, which image/png does not write, so that a document
// includes the figure at its intended physical size.
func insertResolutionChunk(file []byte) []byte {
	const (
		headerBytes    = 33 // the signature and the IHDR chunk
		pixelsPerMeter = dpi * 10000 / 254
		unitMeter      = 1
	)
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, pixelsPerMeter)
	chunk = binary.BigEndian.AppendUint32(chunk, pixelsPerMeter)
	chunk = append(chunk, unitMeter)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Insert(file, min(headerBytes, len(file)), chunk...)
}
