package read

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/view"
)

// bookmark is a place that can be found again on a later page. The zero bookmark is the top.
type bookmark struct {
	span  model.Handle // of the cursor, by which its conversation is found
	key   uint64       // of the cursor's entry
	entry int          // its index, for when no entry has that key any more
	line  int          // of the screen, on which its text begins; negative if that is above the screen
}

func (v *View) bookmark() bookmark {
	if !v.hasMessages() {
		return bookmark{}
	}
	return bookmark{span: v.ChosenSpan(), key: v.entry().Key, entry: v.block().entry, line: v.block().start - v.top}
}

func (v *View) returnTo(mark bookmark) {
	entry, ok := v.page.byKey[mark.key]
	if !ok {
		entry = mark.entry
	}
	v.cursor = v.page.blockOf(entry)
	b := v.block()
	v.top = b.start - min(mark.line, v.textHeight()-1)
	if b.end() <= v.top { // it has been folded, while the screen was far into it
		v.top = b.start
	}
	v.scrollTo(v.top)
}

// goTo puts the cursor on an entry. If that is not all on screen, it shows it with what led
// up to it or, in a long one, the first place that is lit.
func (v *View) goTo(entry int) {
	const linesBefore = 2
	v.cursor = v.page.blockOf(entry)
	b := v.block()
	height := v.textHeight()
	if b.start < v.top || b.end() > v.top+height {
		spare := height - (b.end() - b.start)
		v.top = b.start - max(spare*2/3, min(linesBefore, height/4))
	}
	if len(b.matches) > 0 && b.start+b.matches[0] >= v.top+height {
		v.top = b.start + b.matches[0] - height/2
	}
	v.scrollTo(v.top)
}

func (v *View) goToEnd() {
	v.cursor = len(v.page.blocks) - 1
	v.scrollTo(v.page.height)
}

// scrollTo goes as far as the page allows, and takes the cursor along if it would leave the screen.
func (v *View) scrollTo(top int) {
	height := v.textHeight()
	v.top = view.Clamp(top, 0, v.page.height-height)
	first := v.page.blockAt(v.top)
	last := v.page.blockAt(v.top + height - 1)
	if v.page.blocks[last].start >= v.top+height {
		last--
	}
	v.cursor = view.Clamp(v.cursor, first, last)
}

// scrollBy moves the page. At either end, where it cannot, the cursor goes to that end.
func (v *View) scrollBy(lines int) {
	wanted := v.top + lines
	v.scrollTo(wanted)
	switch {
	case wanted < v.top:
		v.cursor = 0
	case wanted > v.top:
		v.cursor = len(v.page.blocks) - 1
	}
}

// linesPerStep is how far ↑ and ↓ scroll within a message that is not all on screen.
const linesPerStep = 3

// stepDown goes to the next message, once the end of this one has been on screen.
func (v *View) stepDown() {
	height := v.textHeight()
	if unseen := v.block().end() - (v.top + height); unseen > 0 {
		v.scrollTo(v.top + min(unseen, linesPerStep, height))
		return
	}
	v.cursor = min(v.cursor+1, len(v.page.blocks)-1)
	b := v.block()
	end := b.end()
	if end-b.start > height {
		end = b.start + (height+1)/2
	}
	v.scrollTo(max(v.top, end-height))
}

// stepUp is stepDown the other way.
func (v *View) stepUp() {
	height := v.textHeight()
	if unseen := v.top - v.block().start; unseen > 0 {
		v.scrollTo(v.top - min(unseen, linesPerStep, height))
		return
	}
	v.cursor = max(v.cursor-1, 0)
	b := v.block()
	start := b.start
	if b.end()-start > height {
		start = b.end() - (height+1)/2
	}
	v.scrollTo(min(v.top, start))
}
