package report

import (
	"iter"
	"strings"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// scoreJSON is a score as commands print it. It has its comment only if the snapshot is not masked.
type scoreJSON struct {
	Name    string   `json:"name"`
	Value   *float64 `json:"value"` // null for a label that neither passes nor fails
	Label   string   `json:"label,omitempty"`
	Failed  bool     `json:"failed"`
	SpanID  *string  `json:"span_id"` // null for a score of the whole trace
	Comment string   `json:"comment,omitempty"`
}

func newScoreJSON(score model.Score) scoreJSON {
	r := score.Record()
	result := scoreJSON{Name: r.Name, Label: r.Label, Failed: score.Fails(), Comment: r.Comment}
	if value, ok := score.Value(); ok {
		result.Value = &value
	}
	if !score.OfTrace() {
		result.SpanID = new(score.Span().ID())
	}
	return result
}

// writeScores writes the member "scores" of a trace or a span.
func writeScores(b *jsonwrite.Buffer, scores iter.Seq[model.Score]) {
	var list []scoreJSON
	for score := range scores {
		list = append(list, newScoreJSON(score))
	}
	b.Key("scores").Value(list)
}

// ofFinding is ofSpan for the span of a finding, with the comment of a failed score.
func (f factFinder) ofFinding(finding analysis.Finding) document.Facts {
	if finding.Kind != analysis.FailedScore {
		return f.ofSpan(finding.Span)
	}
	score := finding.Score()
	comment := f.commentOn(score)
	if comment == "" && score.Unmasked().Record().Comment != "" {
		comment = "hidden; --content shows it"
	}
	return append(document.Facts{fact("comment", comment)}, f.ofSpan(finding.Span)...)
}

// ofScores lists the first scores of a trace, up to a limit that may be 0 for none.
func (f factFinder) ofScores(limit int) document.Facts {
	const fewestListed = 10
	trace := f.analysis.Trace()
	var facts document.Facts
	for score := range trace.Scores() {
		if limit > 0 && score.Index() == max(limit, fewestListed) {
			return append(facts, fact("", wording.Plural(trace.ScoreCount()-score.Index(), "more score")+". Show them with -n all."))
		}
		subject := "of the trace"
		if !score.OfTrace() {
			subject = "of " + f.mention(score.Span())
		}
		facts = append(facts, fact(termtext.Clip(score.Record().Name, scoreNameWidth),
			dotted(wording.If(score.Fails(), wording.SignScore+" ")+wording.ScoreValue(score), subject)))
		if !score.Fails() { // or else its finding has the comment
			facts = append(facts, fact("", f.commentOn(score)))
		}
	}
	return facts
}

const scoreNameWidth = 24

// commentOn returns a score's comment if the user asked for content, or else "".
func (f factFinder) commentOn(score model.Score) string {
	return wording.If(f.policy.Content, wording.ScoreComment(score))
}

// addScoreNotes lists the scores of a conversation's traces, under its transcript.
func addScoreNotes(p *document.Page, traces []model.Trace, withComments bool) {
	for _, trace := range traces {
		if trace.ScoreCount() == 0 {
			continue
		}
		p.Add(document.Gap{}, heading(3, termtext.Strong, "Scores"+wording.If(len(traces) > 1, " of trace "+termtext.Line(trace.ID()))))
		for score := range trace.Scores() {
			p.Add(document.Paragraph(wording.ScoreNote(score, withComments)))
		}
	}
}

// scoresCell has a span's scores for a CSV: "correct=fail; helpful=0.8".
func scoresCell(span model.Span) string {
	var parts []string
	for score := range span.Scores() {
		parts = append(parts, score.Record().Name+"="+query.ScoreText(score))
	}
	return strings.Join(parts, "; ")
}
