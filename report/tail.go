package report

import (
	"bytes"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
)

// CallName is what a feed calls a span: a call goes by its model.
func CallName(span model.Span) string {
	if span.IsCall() && span.Model() != "" {
		return Clip(span.Model(), nameWidth)
	}
	return stepName(span)
}

// tailJSON is a line of tail. Its ids stay the same for as long as the line is updated.
type tailJSON struct {
	TraceID string `json:"trace_id"`
	spanJSON
	End       string   `json:"end,omitempty"`
	Run       string   `json:"run,omitempty"`
	Call      bool     `json:"call"` // it counts as one
	Update    bool     `json:"update,omitempty"`
	Withdrawn bool     `json:"withdrawn,omitempty"`
	Now       *spanRef `json:"now,omitempty"` // where the span is, if not under these ids
}

type spanRef struct {
	TraceID string `json:"trace_id"`
	ID      string `json:"id"`
}

func newTailJSON(c live.Change) *tailJSON {
	span := c.Span
	line := &tailJSON{
		spanJSON: newSpanJSON(span), End: MachineTime(span.End()), Run: span.Run(),
		Call: span.IsCall(), Update: c.News != live.Landed,
	}
	if c.News == live.Withdrawn {
		was := line.spanJSON
		line.spanJSON = spanJSON{ID: was.ID, ParentID: was.ParentID, Depth: was.Depth, Name: was.Name, Kind: was.Kind, Model: was.Model, Cost: new(0.0)}
		line.Call, line.Withdrawn = false, true
	}
	now := spanRef{span.Trace().ID(), line.ID}
	if line.TraceID, line.ID = c.IDs(); now != (spanRef{line.TraceID, line.ID}) {
		line.Now = &now
	}
	return line
}

// Tail writes the lines of a feed. Its columns widen as longer names come.
type Tail struct {
	Output
	agentWidth, nameWidth int
}

// Print writes a line for each change, and has written them all when it returns. No
// write ends inside a line.
func (t *Tail) Print(changes []live.Change, now time.Time) error {
	const measured = 100
	for _, c := range changes[:min(len(changes), measured)] {
		t.widen(c.Span)
	}
	var lines bytes.Buffer
	encoder := newJSONEncoder(&lines)
	for i, c := range changes {
		if t.Form == JSON {
			if err := encoder.Encode(newTailJSON(c)); err != nil {
				return err
			}
		} else if c.News != live.Relabelled {
			lines.WriteString(t.line(c, now))
		}
		if lines.Len() >= outputBuffer || i == len(changes)-1 {
			if _, err := lines.WriteTo(t.Writer); err != nil {
				return err
			}
		}
	}
	return nil
}

// widen makes room for a span's agent and name, and returns them.
func (t *Tail) widen(span model.Span) (agent, name string) {
	agent, name = Clip(span.Agent(), nameWidth), CallName(span)
	t.agentWidth, t.nameWidth = max(t.agentWidth, Width(agent)), max(t.nameWidth, Width(name))
	return agent, name
}

func (t *Tail) line(c live.Change, now time.Time) string {
	const inWidth, outWidth, costWidth, timeWidth, badgesWidth = 7, 5, 9, 6, 12
	span, style := c.Span, t.Style
	agent, name := t.widen(span)
	own, badges := span.Own(), RowBadges(nil, span)
	var in, out string
	switch {
	case c.News == live.Withdrawn:
		own, badges = model.Totals{}, []Badge{{"withdrawn: it is counted on another line", Accent}}
	case span.IsCall():
		in, out = Count(own.Input)+"→", Count(own.Output)
	}
	if c.News == live.Changed {
		badges = append(badges, Badge{"update", Accent})
	}
	// A long value takes the room it needs, so that nothing is cut from a log.
	left := func(text string, width int) string { return text + Spaces(width-Width(text)) }
	right := func(text string, width int) string { return Spaces(width-Width(text)) + text }
	return strings.Join([]string{
		style.Paint(Muted, tailTime(live.LandedAt(span), now)),
		style.Paint(Strong, left(agent, t.agentWidth)), left(name, t.nameWidth),
		right(in, inWidth+1) + left(out, outWidth), right(Cost(own), costWidth), right(Duration(span.Duration()), timeWidth),
		left(style.Badges(badges), badgesWidth), style.Paint(Muted, ShortID(span.Trace().ID())),
	}, " ") + "\n"
}

// tailTime gives the day too, unless it is today.
func tailTime(at int64, now time.Time) string {
	switch {
	case at == 0:
		return "-"
	case local(at, time.DateOnly) == local(now.UnixNano(), time.DateOnly):
		return Clock(at) + " " + Zone(at)
	}
	return DayAndClock(at) + " " + Zone(at)
}
