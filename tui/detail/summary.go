package detail

import (
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

// summary adds what the store knows of a span, the most telling first. The body
// may be nil.
func (s *sheet) summary(subject Subject, b *body) {
	t, span := s.theme, subject.Span
	if subject.From != (model.Span{}) {
		const steps = 13
		s.fact("path", t.Accent, report.Path(subject.From, steps))
	}
	s.findings(subject)
	if b != nil {
		s.fact("error", t.Error, b.failure)
	}
	const longestTitle = 400
	s.fact("title", t.Text, report.Clip(span.Title(), longestTitle))
	s.cost(span)
	s.time(span, subject.Analysis)
	if b != nil {
		s.fact("content", b.contentStyle, b.content)
	}
}

// particulars adds what the store knows of a span besides its summary.
func (s *sheet) particulars(span model.Span, privacy report.Privacy) {
	t := s.theme
	source := labelled("provider", span.Provider())
	if span.Model() != "" {
		source = strings.TrimSpace(labelled("", span.Model()) + " " + labelled("at", span.Provider()))
	}
	if span.IsCall() || span.Model() != "" || span.FinishWord() != "" {
		s.fact("model", t.Text, view.Dotted(source, labelled("finish", finish(span))))
	}
	s.fact("note", t.Muted, remark(span))
	s.fact("about", t.Text, view.Dotted(
		span.Kind().String(), labelled("tool", span.Tool()), labelled("agent", span.Agent()), labelled("run", span.Run()),
		labelled("session", span.Session()), labelled("project", span.Project()), labelled("service", span.Service()),
		labelled("user", privacy.User(span.User()))))
	s.fact("when", t.Text, report.Stamp(span.Time()))
	if span.Depth() == 0 {
		s.fact("trace", t.Text, strings.TrimSpace(labelled("", span.Trace().ID())))
	}
}

func (s *sheet) findings(subject Subject) {
	for _, finding := range subject.Analysis.FindingsAt(subject.Span) {
		sentence := report.Sentence(finding)
		s.hang("", margin, s.theme.Tone(sentence.Tone), sentence.Text)
	}
	if subject.Span.Position() > 0 {
		return
	}
	const mostNotes = 3
	notes := subject.Analysis.Notes()
	for _, note := range notes[:min(len(notes), mostNotes)] {
		s.fact("note", s.theme.Text, report.NoteSentence(note))
	}
}

func (s *sheet) cost(span model.Span) {
	t, totals, whole := s.theme, span.Totals(), span.Trace().Totals()
	share := func(part model.Totals) string {
		switch fraction := analysis.Share(part, whole); {
		case fraction == 0, part == totals && span.Depth() == 0 && fraction == 1:
			return ""
		case whole.Cost == 0:
			return report.Percent(fraction) + " of the trace's tokens"
		default:
			return report.Percent(fraction) + " of the trace"
		}
	}
	own := span.Own()
	if span.IsCall() {
		s.fact("cost", t.Text, commas(report.Working(span), share(own)))
		if span.Unpriced() {
			s.fact("", t.Warning, report.PriceOrigin(span))
		} else {
			s.fact("", t.Muted, report.PriceOrigin(span))
		}
		if own.Tokens() > 0 && (len(span.Working().Terms) == 0 || own.CacheRead+own.CacheWrite+own.Reasoning > 0) {
			s.fact("tokens", t.Text, report.TokenParts(own))
		}
	}
	if totals.Calls > own.Calls {
		sum := report.ExactCost(totals) + " for " + report.Plural(totals.Calls, "call")
		if totals.Unpriced > 0 {
			sum += " (" + report.Count(totals.Unpriced) + " unpriced)"
		}
		label := "cost"
		if span.IsCall() {
			label = "in all"
		}
		s.fact(label, t.Text, commas(sum, share(totals)))
		s.fact("tokens", t.Text, report.TokenParts(totals))
	}
	if !span.IsCall() {
		s.fact("usage", t.Muted, report.Working(span))
	}
}

func (s *sheet) time(span model.Span, a *analysis.Analysis) {
	parts := []string{report.Duration(span.Duration())}
	if span.Running() {
		parts[0] = "still running, or never finished"
	}
	if share := a.TimeShare(span); share > 0 && (span.Depth() > 0 || share < 1) {
		parts = append(parts, report.Percent(share)+" of the trace")
	}
	if span.HasChildren() {
		parts = append(parts, labelled("self", report.Duration(a.SelfTime(span))))
	}
	if speed := query.TokensPerSecond(span); speed > 0 {
		parts = append(parts, report.Decimal(speed, 0)+" tokens/s")
	}
	if span.Duration() > 0 && !a.OnCriticalPath(span) {
		parts = append(parts, "off the critical path")
	}
	s.fact("time", s.theme.Text, commas(parts...))

	seconds := func(value float32) string {
		return report.Duration(time.Duration(float64(value) * float64(time.Second)))
	}
	timing := span.Measures()
	s.fact("server", s.theme.Text, commas(labelled("load", seconds(timing[field.LoadTime].Seconds())),
		labelled("prompt", seconds(timing[field.PromptTime].Seconds())), labelled("generation", seconds(timing[field.GenerateTime].Seconds()))))
}

// finish is the provider's word, and ours where that differs.
func finish(span model.Span) string {
	word, ours := span.FinishWord(), span.Finish().String()
	if strings.HasPrefix(strings.ToLower(word), ours) {
		return word
	}
	return word + " (" + ours + ")"
}

// remark explains a span that is not simply what was recorded.
func remark(span model.Span) string {
	switch {
	case span.IsPlaceholder():
		return "The spans below name this parent, which has not been seen: most tools write a span only when it ends. It is not counted."
	case !span.IsRecorded():
		return "Made up to hold the spans below. It is not counted."
	case span.Inferred():
		return "Inferred: a row of a token CSV was matched to this span, and fills in what it lacks."
	}
	return ""
}
