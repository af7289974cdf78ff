package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/text"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Run is the summary that run prints when its program has ended.
type Run struct {
	Name    string
	Set     analysis.Set
	Doubts  record.Doubts
	Results []rule.Result
	// Refused counts the calls that --enforce kept from their server. Unrecorded counts
	// the requests that passed the proxy and are no calls that it can read.
	Refused, Unrecorded int
}

// runPatterns is how many kinds of finding the summary names.
const runPatterns = 3

// Write writes the summary, which has only the form of text.
func (r Run) Write(out Output) error { return text.Write(out.Writer, out.Style, r) }

// Compose implements document.Composer.
func (r Run) Compose(p *document.Page) {
	overview := analysis.Survey(r.Set)
	p.Add(document.Gap{}, heading(1, termtext.Strong, "tracewalk: "+termtext.Line(r.Name)+wording.Dot+wording.Spending(overview.Totals)))
	for _, pattern := range first(overview.Patterns, runPatterns) {
		headline := wording.Headline(pattern.Example)
		headline.Text += wording.If(pattern.Findings > 1, " ("+wording.Count(pattern.Findings)+" times)")
		p.Add(document.Paragraph(headline))
	}
	addDoubts(p, r.Doubts)
	if slices.ContainsFunc(r.Set.Traces, hasStreamWithoutUsage) {
		p.Add(paragraph(termtext.Muted, `OpenAI's chat streams have counts only if the request sets stream_options: {"include_usage": true}.`))
	}
	if hint := wording.PriceHint(r.Set.Traces...); hint != "" {
		p.Add(paragraph(termtext.Warning, hint))
	}
	if r.Refused > 0 {
		p.Add(paragraph(termtext.Error, "--enforce refused "+wording.Plural(r.Refused, "call")+"."))
	}
	if r.Unrecorded > 0 {
		p.Add(paragraph(termtext.Warning, wording.Plural(r.Unrecorded, "other request")+" passed unrecorded, such as for audio, images or a WebSocket."))
	}
	if overview.Totals.Calls == 0 && r.Refused == 0 {
		addWhyNoCalls(p)
	} else if len(r.Results) > 0 {
		p.Add(checkReport{Results: r.Results}.checklist())
	}
}

func hasStreamWithoutUsage(trace model.Trace) bool {
	for span := range trace.Spans() {
		if span.LacksUsage() && span.Measures()[field.TimeToFirstToken] != 0 {
			return true
		}
	}
	return false
}

func addWhyNoCalls(p *document.Page) {
	p.Add(
		paragraph(termtext.Plain, "The program may have a fixed address for its server, in its code or a config file, "+
			"or use an SDK that reads none of OPENAI_BASE_URL, ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL and OLLAMA_HOST. "+
			"Then start a proxy for that server, and point the program at the address that it shows:"),
		paragraph(termtext.Strong, "  tracewalk --proxy http://localhost:11434"),
		paragraph(termtext.Muted, "For other ways to get a trace, see docs/recipes.md."),
	)
}
