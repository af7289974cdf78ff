package report

import (
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/internal/ordered"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

type spanRef struct {
	TraceID string `json:"trace_id"`
	ID      string `json:"id"`
}

// appendTailJSON appends a line of tail. Its ids stay the same for as long as the line is updated.
func appendTailJSON(lines []byte, c live.Change) []byte {
	span, data, withdrawn := c.Span, newSpanData(c.Span), c.News == live.Withdrawn
	if withdrawn {
		data = spanData{identity: data.identity}
	}
	now, first := spanRef{span.Trace().ID(), data.id}, spanRef{}
	first.TraceID, first.ID = c.IDs()
	data.id = first.ID

	o := openObject(lines)
	maybe := optional{&o}
	o.text("trace_id", first.TraceID)
	data.addTo(&o)
	maybe.time("end", span.End())
	maybe.text("run", span.Run())
	o.raw("call", strconv.FormatBool(span.IsCall() && !withdrawn)) // it counts as one
	maybe.flag("update", c.News != live.Landed)
	maybe.flag("withdrawn", withdrawn)
	if now != first {
		o.any("now", now) // where the span is, if not under these ids
	}
	return append(o.close(), '\n')
}

// Tail writes the lines of a feed. Its columns widen as longer names come.
type Tail struct {
	Output
	widths tailWidths
}

type tailWidths struct{ agent, name int }

// Print writes a line for each change, and has written them all when it returns. No
// write ends inside a line.
func (t *Tail) Print(changes []live.Change, now time.Time) error {
	const linesPerPart = 256
	parts := slices.Collect(slices.Chunk(changes, linesPerPart))
	starts := t.measure(parts)
	return ordered.Write(t.Writer, len(parts), func() ordered.PartWriter {
		var lines []byte
		return func(number int, w io.Writer) error {
			lines = lines[:0]
			for _, c := range parts[number] {
				if t.Form == JSON {
					lines = appendTailJSON(lines, c)
				} else if c.News != live.Relabelled {
					lines = t.appendLine(lines, c, &starts[number], now)
				}
			}
			_, err := w.Write(lines)
			return err
		}
	})
}

// measure returns the widths that each part begins with. The first looks ahead a little.
func (t *Tail) measure(parts [][]live.Change) []tailWidths {
	const lookAhead = 100
	if t.Form == JSON || len(parts) == 0 {
		return nil
	}
	for _, c := range first(parts[0], lookAhead) {
		t.widths.widen(c.Span)
	}
	starts := make([]tailWidths, len(parts))
	for number, part := range parts {
		starts[number] = t.widths
		for _, c := range part {
			if c.News != live.Relabelled {
				t.widths.widen(c.Span)
			}
		}
	}
	return starts
}

// widen makes room for a span's agent and name, and returns them.
func (w *tailWidths) widen(span model.Span) (agent, name string) {
	agent, name = termtext.Clip(span.Agent(), wording.NameWidth), wording.CallName(span)
	w.agent, w.name = max(w.agent, termtext.Width(agent)), max(w.name, termtext.Width(name))
	return agent, name
}

func (t *Tail) appendLine(lines []byte, c live.Change, widths *tailWidths, now time.Time) []byte {
	const inWidth, outWidth, costWidth, timeWidth, badgesWidth = 7, 5, 9, 6, 12
	span, style := c.Span, t.Style
	agent, name := widths.widen(span)
	own, badges := span.Own(), wording.RowBadges(nil, span)
	var in, out string
	switch {
	case c.News == live.Withdrawn:
		own, badges = model.Totals{}, []termtext.Badge{{"withdrawn: it is counted on another line", termtext.Accent}}
	case span.IsCall():
		in, out = wording.Count(own.Input)+"→", wording.Count(own.Output)
	}
	if c.News == live.Changed {
		badges = append(badges, termtext.Badge{"update", termtext.Accent})
	}
	// A long value takes the room it needs, so that nothing is cut from a log.
	fill := func(text string, width int) string { return termtext.Spaces(width - termtext.Width(text)) }
	cost, took, outcome := wording.Cost(own), wording.Duration(span.Duration()), style.Badges(badges)
	return appendAll(lines, style.Paint(termtext.Muted, tailTime(live.LandedAt(span), now)),
		" ", style.Paint(termtext.Strong, agent+fill(agent, widths.agent)), " ", name, fill(name, widths.name),
		" ", fill(in, inWidth+1), in, out, fill(out, outWidth), " ", fill(cost, costWidth), cost, " ", fill(took, timeWidth), took,
		" ", outcome, fill(outcome, badgesWidth), " ", style.Paint(termtext.Muted, wording.ShortID(span.Trace().ID())), "\n")
}

// tailTime gives the day too, unless it is today.
func tailTime(at int64, now time.Time) string {
	switch then, now := time.Unix(0, at), now.Local(); {
	case at == 0:
		return "-"
	case then.YearDay() == now.YearDay() && then.Year() == now.Year():
		return wording.Clock(at) + " " + wording.Zone(at)
	}
	return wording.DayAndClock(at) + " " + wording.Zone(at)
}
