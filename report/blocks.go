package report

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

func heading(level int, tone termtext.Tone, title string) document.Heading {
	return document.Heading{Level: level, Title: termtext.Badge{Text: title, Tone: tone}}
}

func paragraph(tone termtext.Tone, text string) document.Paragraph {
	return document.Paragraph{Text: text, Tone: tone}
}

func fact(label, text string) wording.Fact { return wording.Fact{Label: label, Text: text} }

func badgeCell(badge termtext.Badge) document.Cell {
	return document.Cell{Text: badge.Text, Tone: badge.Tone}
}

func barCell(share float64, width int) document.Cell {
	return document.Cell{Text: chart.Bar(share, width), Tone: termtext.Accent, Share: share}
}

// dotted joins the parts that are not empty, as in "3 calls · $0.01".
func dotted(parts ...string) string { return termtext.JoinPresent(wording.Dot, parts...) }

// spanLabel names a span. Its title is only for the user who owns the trace.
func spanLabel(span model.Span, audience document.Audience, width int) string {
	if audience == document.Owner {
		return wording.Label(span, width)
	}
	return termtext.Clip(span.Name(), width)
}

// first returns up to limit items, or all of them if limit is 0.
func first[T any](items []T, limit int) []T {
	if limit == 0 {
		return items
	}
	return items[:min(len(items), limit)]
}
