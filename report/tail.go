package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/ordered"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Tail writes the lines of a feed. Its columns widen as longer names come.
type Tail struct {
	Output
	widths tailWidths
}

type tailWidths struct{ agent, name int }

// widen makes room for a span's agent and name, and returns them.
func (w *tailWidths) widen(span model.Span) (agent, name string) {
	agent = termtext.Clip(span.Agent(), wording.NameWidth)
	name = wording.CallName(span)
	w.agent = max(w.agent, termtext.Width(agent))
	w.name = max(w.name, termtext.Width(name))
	return agent, name
}

// Print writes a line for each change, and has written them all when it returns. No
// write ends inside a line. A feed is not a document: it is JSON lines, or else text.
func (t *Tail) Print(changes []live.Change, now time.Time) error {
	const linesPerPart = 256
	parts := slices.Collect(slices.Chunk(changes, linesPerPart))
	appendPart := func(lines []byte, number int) []byte { return appendTailJSON(lines, parts[number]) }
	if t.Form != JSON {
		starts := t.measure(parts)
		appendPart = func(lines []byte, number int) []byte { return t.appendText(lines, parts[number], starts[number], now) }
	}
	return ordered.Write(t.Writer, len(parts), func() ordered.PartWriter {
		var lines []byte
		return func(number int, w io.Writer) error {
			lines = appendPart(lines[:0], number)
			_, err := w.Write(lines)
			return err
		}
	})
}

// measure returns the widths that each part begins with. The first looks ahead a little,
// so that the columns do not widen in the first few lines.
func (t *Tail) measure(parts [][]live.Change) []tailWidths {
	const lookAhead = 100
	if len(parts) == 0 {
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

// appendText appends a line for each change, unless only a label has changed.
func (t *Tail) appendText(lines []byte, changes []live.Change, widths tailWidths, now time.Time) []byte {
	for _, c := range changes {
		if c.News != live.Relabelled {
			lines = append(lines, t.line(c, &widths, now)...)
		}
	}
	return lines
}

// line words one change. A long value takes the room it needs, so that nothing is cut from a log.
func (t *Tail) line(c live.Change, widths *tailWidths, now time.Time) string {
	const inputWidth, outputWidth, costWidth, durationWidth, outcomeWidth = 8, 5, 9, 6, 12
	span := c.Span
	agent, name := widths.widen(span)
	spent := span.Own()
	badges := wording.RowBadges(nil, span)
	var input, output string
	switch {
	case c.News == live.Withdrawn:
		spent = model.Totals{}
		badges = []termtext.Badge{{Text: "withdrawn: it is counted on another line", Tone: termtext.Accent}}
	case span.IsCall():
		input = wording.Count(spent.Input) + "→"
		output = wording.Count(spent.Output)
	}
	if c.News == live.Changed {
		badges = append(badges, termtext.Badge{Text: "update", Tone: termtext.Accent})
	}
	return strings.Join([]string{
		t.Style.Paint(termtext.Muted, tailTime(live.LandedAt(span), now)),
		t.Style.Paint(termtext.Strong, alignLeft(agent, widths.agent)),
		alignLeft(name, widths.name),
		alignRight(input, inputWidth) + alignLeft(output, outputWidth),
		alignRight(wording.Cost(spent), costWidth),
		alignRight(wording.Duration(span.Duration()), durationWidth),
		alignLeft(t.Style.Badges(badges), outcomeWidth),
		t.Style.Paint(termtext.Muted, wording.ShortID(span.Trace().ID())) + "\n",
	}, " ")
}

func alignLeft(text string, width int) string {
	return text + termtext.Spaces(width-termtext.Width(text))
}
func alignRight(text string, width int) string {
	return termtext.Spaces(width-termtext.Width(text)) + text
}

// tailTime gives the day too, unless it is today.
func tailTime(at int64, now time.Time) string {
	if at == 0 {
		return "-"
	}
	then := time.Unix(0, at)
	today := now.Local()
	if then.YearDay() == today.YearDay() && then.Year() == today.Year() {
		return wording.Clock(at) + " " + wording.Zone(at)
	}
	return wording.DayAndClock(at) + " " + wording.Zone(at)
}
