package main

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report"
)

// tailHistory keeps the last lines of a history that is too long to hold, until all of it has
// been read. It keeps them as text, since a span would hold its whole store in memory.
type tailHistory struct {
	limit int // the value of -n
	lines []historyLine
}

type historyLine struct {
	landedAt int64
	text     string
}

// add words some changes as out does, and keeps the newest of all so far.
func (h *tailHistory) add(out report.Tail, changes []live.Change) error {
	var text strings.Builder
	out.Writer = &text
	if err := out.Print(changes, time.Now()); err != nil {
		return err
	}
	// In a history, each change is a span that has landed, and so has one line.
	for i, line := range slices.Collect(strings.Lines(text.String())) {
		h.lines = append(h.lines, historyLine{live.LandedAt(changes[i].Span), strings.Clone(line)})
	}
	slices.SortStableFunc(h.lines, func(a, b historyLine) int { return cmp.Compare(a.landedAt, b.landedAt) })
	h.lines = slices.Delete(h.lines, 0, max(len(h.lines)-h.limit, 0))
	return nil
}

// flush writes the lines, and forgets them.
func (h *tailHistory) flush(w io.Writer) error {
	lines := h.lines
	h.lines = nil
	for _, line := range lines {
		if _, err := io.WriteString(w, line.text); err != nil {
			return err
		}
	}
	return nil
}
