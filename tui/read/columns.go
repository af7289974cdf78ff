package read

import "github.com/tracewalk/tracewalk/tui/view"

const (
	subAgentGuide = "│ "
	guideWidth    = 2
	foldMarkWidth = 3 // with a space on each side
	signsWidth    = 3 // with the gap before the cost

	minWidthForUsage = 120
	minWidthForModel = 160
	flowWidth        = 12
	durationWidth    = 7
	modelWidth       = 26

	widestText = 110 // prose is hard to follow in longer lines
)

// columns divides a line among the speaker, the text and the margin.
type columns struct {
	width                  int // of them all, with the cursor
	speaker, text, margin  int
	cost                   int // at the margin's right end
	showsUsage, showsModel bool
}

// room is how wide the lines of a message may be.
type room struct {
	first       int // beside the margin
	prose, code int // below it
}

func columnsFor(t *transcript, screenWidth int) columns {
	const widestSpeaker = 20
	c := columns{
		speaker: min(t.speakerWidth, screenWidth/7, widestSpeaker), cost: t.costWidth,
		showsUsage: screenWidth >= minWidthForUsage, showsModel: screenWidth >= minWidthForModel,
	}
	c.margin = 1 + signsWidth + c.cost
	if c.showsUsage {
		c.margin += flowWidth + durationWidth + 1
	}
	if c.showsModel {
		c.margin += modelWidth
	}
	others := view.CursorWidth + c.speaker + foldMarkWidth + c.margin
	c.text = view.Clamp(screenWidth-others-1-view.ScrollbarWidth, 1, widestText)
	c.width = others + c.text
	return c
}

// guidesAt is how many guides stand before a message that is so many sub-agents deep.
func (c columns) guidesAt(depth int) int { return min(depth, c.text/16) }

// roomAt lets code run on under the margin. Where the screen is narrow, all text does so as far as it can.
func (c columns) roomAt(depth int, hasCost bool) room {
	text := c.text - c.guidesAt(depth)*guideWidth
	whole := text + c.margin
	switch {
	case c.showsUsage:
		return room{first: text, prose: text, code: whole}
	case hasCost:
		return room{first: text, prose: whole, code: whole}
	}
	return room{first: whole - signsWidth, prose: whole, code: whole}
}
