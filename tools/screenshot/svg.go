package main

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// The sizes, in pixels.
const (
	cellWidth  = 9
	cellHeight = 20
	baseline   = 15
	padding    = 12
)

type palette struct{ background, text string }

// box is a part of a cell, in fractions of it.
type box struct{ x, y, width, height float64 }

// shapes returns the boxes that draw a line or block character, or nil for any other.
// Drawn as text, such characters leave gaps in most fonts, which break up bars and trees.
func shapes(glyph string) []box {
	const (
		thin = 1. / cellWidth  // one pixel across
		flat = 1. / cellHeight // one pixel down
		midX = 4. / cellWidth
		midY = 10. / cellHeight
	)
	upright := box{midX, 0, thin, 1}
	arm := box{midX, midY, 1 - midX, flat}
	switch r := []rune(glyph + " ")[0]; {
	case r == '─':
		return []box{{0, midY, 1, flat}}
	case r == '│':
		return []box{upright}
	case r == '┃':
		return []box{{midX - thin, 0, 3 * thin, 1}}
	case r == '├':
		return []box{upright, arm}
	case r == '└':
		return []box{{midX, 0, thin, midY}, arm}
	case r == '▐':
		return []box{{0.5, 0, 0.5, 1}}
	case r == '░':
		return []box{{0, 0, 1, 1}}
	case r >= '█' && r <= '▏':
		return []box{{0, 0, float64('▏'-r+1) / 8, 1}}
	case r >= '▁' && r <= '▇':
		height := float64(r-'▁'+1) / 8
		return []box{{0, 1 - height, 1, height}}
	}
	return nil
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// cellRun is neighbouring cells that are drawn as one element.
type cellRun struct {
	x, cells int
	text     string
	style    uv.Style
}

// runsOf divides a row of the screen into runs.
func runsOf(screen uv.ScreenBuffer, y int) (runs []cellRun) {
	for x := range screen.Width() {
		cell := screen.CellAt(x, y)
		if cell == nil || cell.Width == 0 {
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].continuesWith(cell) {
			runs[last].text += cell.Content
			runs[last].cells += cell.Width
			continue
		}
		runs = append(runs, cellRun{x: x, cells: cell.Width, text: cell.Content, style: cell.Style})
	}
	return runs
}

// continuesWith reports whether a cell belongs to the run: it has the same style, and either
// continues an ASCII word or repeats a character that can be stretched.
func (r cellRun) continuesWith(cell *uv.Cell) bool {
	isWord := !strings.ContainsFunc(r.text+cell.Content, func(c rune) bool { return c <= ' ' || c > '~' })
	repeats := strings.ContainsAny(cell.Content, " ─█░") && strings.HasPrefix(r.text, cell.Content)
	return r.style.Equal(&cell.Style) && (isWord || repeats)
}

// picture draws a frame of styled terminal text as SVG. The size is in cells.
func picture(frame string, width, height int, colours palette) []byte {
	screen := uv.NewScreenBuffer(width, height)
	uv.NewStyledString(frame).Draw(screen, screen.Bounds())
	var out bytes.Buffer
	pixelsWide := width*cellWidth + 2*padding
	pixelsHigh := height*cellHeight + 2*padding
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-size="15" `+
		`font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">`+"\n", pixelsWide, pixelsHigh)
	fmt.Fprintf(&out, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", colours.background)
	for y := range height {
		for _, run := range runsOf(screen, y) {
			run.draw(&out, y, colours)
		}
		out.WriteString("\n")
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}

func (r cellRun) draw(out *bytes.Buffer, row int, colours palette) {
	x := padding + r.x*cellWidth
	y := padding + row*cellHeight
	fill := func(b box, colour, more string) {
		fmt.Fprintf(out, `<rect x="%.5g" y="%.5g" width="%.5g" height="%.4g" fill="%s" shape-rendering="crispEdges"%s/>`,
			float64(x)+b.x*cellWidth, float64(y)+b.y*cellHeight, b.width*float64(r.cells*cellWidth), b.height*cellHeight, colour, more)
	}
	ink := hex(r.style.Fg, colours.text)
	paper := hex(r.style.Bg, colours.background)
	if r.style.Attrs&uv.AttrReverse != 0 {
		ink, paper = paper, ink
	}
	if paper != colours.background {
		fill(box{0, 0, 1, 1}, paper, "")
	}
	var look string
	if strings.HasPrefix(r.text, "░") || r.style.Attrs&uv.AttrFaint != 0 {
		look = ` opacity="0.45"`
	}
	boxes := shapes(r.text)
	for _, b := range boxes {
		fill(b, ink, look)
	}
	if boxes != nil || strings.TrimSpace(r.text) == "" {
		return
	}
	if r.style.Attrs&uv.AttrBold != 0 {
		look += ` font-weight="bold"`
	}
	if r.style.Underline != uv.UnderlineNone {
		look += ` text-decoration="underline"`
	}
	fmt.Fprintf(out, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, x, y+baseline, r.cells*cellWidth, ink, look, html.EscapeString(r.text))
}
