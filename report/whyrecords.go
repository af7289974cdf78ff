package report

import (
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Whole paths would take quadratic space in a deep chain with many findings. So a
// trace's paths are whole until they add up to pathIDsPerSpan ids for each of its
// spans, or to leastPathIDs if that is more. After that they are cut to shortPath ids.
const (
	pathIDsPerSpan = 32
	leastPathIDs   = 1 << 20
	shortPath      = 32
)

// explanationJSON is what why adds to a trace, besides its findings.
type explanationJSON struct {
	Verdict       string     `json:"verdict"`
	CostliestSpan *string    `json:"costliest_span"`
	LastAnswer    string     `json:"last_answer_span,omitempty"`
	Sources       []string   `json:"source_spans,omitempty"`
	Notes         []noteJSON `json:"notes"`
	Time          []sinkJSON `json:"time"`
}

type findingJSON struct {
	Kind           string            `json:"kind"`
	SpanID         string            `json:"span_id"`
	Name           string            `json:"name"`
	Summary        string            `json:"summary"`
	Path           []string          `json:"path"`
	PathShortened  bool              `json:"path_shortened,omitempty"`
	PreviousSpanID *string           `json:"previous_span_id"`
	ErrorType      string            `json:"error_type,omitempty"`
	Recovered      bool              `json:"recovered,omitempty"`
	Fatal          bool              `json:"fatal,omitempty"`
	Repeats        int32             `json:"repeats,omitempty"`
	Score          *scoreJSON        `json:"score,omitempty"`
	Attributes     map[string]string `json:"attributes,omitempty"`
}

type noteJSON struct {
	Kind    string `json:"kind"`
	SpanID  string `json:"span_id"`
	Agent   string `json:"agent,omitempty"`
	Summary string `json:"summary"`
}

type sinkJSON struct {
	Name       string  `json:"name"`
	SpanID     string  `json:"span_id"`
	Spans      int     `json:"spans"`
	DurationMS float64 `json:"duration_ms"`
	Share      float64 `json:"share"`
}

// withoutSign returns the words of a sentence that begins with a sign.
func withoutSign(sentence termtext.Badge) string {
	_, text, _ := strings.Cut(sentence.Text, " ")
	return text
}

func (w whyReport) WriteJSON(p *document.Page) {
	beginTraces(p, model.TotalsOf(w.Traces), w.Doubts)
	p.EachTrace(w.Traces, func(p *document.Page, i int) {
		a := w.Analyse(i)
		b := beginItem(p, i == 0)
		writeTrace(&b, a.Trace())
		p.Fail(b.Members(newExplanationJSON(a, w.watch)))
		if w.Origins != nil {
			b.Key("origin").Value(w.originOf(a.Trace()))
		}
		if hits, _ := w.search.hitsIn(p, a.Trace()); len(hits) > 0 {
			b.Key("matches").Value(hits)
		}
		beginList(p, b, "findings")
		w.writeFindings(p, a)
		p.Print(listEnd)
	})
	endDocument(p)
}

func (w whyReport) writeFindings(p *document.Page, a *analysis.Analysis) {
	pathIDsLeft := max(pathIDsPerSpan*a.Trace().Len(), leastPathIDs)
	for i, f := range a.Findings() {
		finding := newFindingJSON(a, f)
		pathIDsLeft -= f.Span.Depth()
		finding.Path, finding.PathShortened = pathIDs(f.Span, pathIDsLeft < 0)
		if w.policy.Reveals() {
			detail, err := p.Detail(f.Span)
			p.Fail(err)
			finding.Attributes = w.policy.RevealedValues(detail)
		}
		b := beginItem(p, i == 0)
		p.Fail(b.Members(finding))
		b.EndObject()
		if p.Failed() {
			return
		}
		p.PrintBytes(b)
	}
}

// pathIDs lists the ids from a span up to its root, or only the first few if short is set.
func pathIDs(span model.Span, short bool) (ids []string, shortened bool) {
	for step := range analysis.PathToRoot(span) {
		if short && len(ids) == shortPath {
			return ids, true
		}
		ids = append(ids, step.ID())
	}
	return ids, false
}

func newExplanationJSON(a *analysis.Analysis, watch model.Watch) explanationJSON {
	e := explanationJSON{Verdict: withoutSign(wording.Verdict(a, watch)), Notes: []noteJSON{}, Time: []sinkJSON{}}
	if costliest, ok := a.Costliest(0); ok {
		e.CostliestSpan = new(costliest.ID())
	}
	if a.HasAnswer(watch) {
		e.LastAnswer = a.Sources().Answer.ID()
		for _, step := range a.Sources().Steps {
			e.Sources = append(e.Sources, step.ID())
		}
	}
	for _, note := range a.Notes() {
		e.Notes = append(e.Notes, noteJSON{
			Kind: note.Kind.String(), SpanID: note.Last.ID(), Agent: note.Last.Agent(), Summary: wording.NoteSentence(note),
		})
	}
	for _, sink := range first(a.TimeSinks(), listedSinks) {
		e.Time = append(e.Time, sinkJSON{
			Name: sink.Longest.Name(), SpanID: sink.Longest.ID(),
			Spans: sink.Steps, DurationMS: wording.Milliseconds(sink.Time), Share: sink.Share,
		})
	}
	return e
}

// newFindingJSON fills in all but the path and the attributes.
func newFindingJSON(a *analysis.Analysis, f analysis.Finding) findingJSON {
	finding := findingJSON{
		Kind: f.Kind.String(), SpanID: f.Span.ID(), Name: f.Span.Name(), Summary: withoutSign(wording.Sentence(f)),
		ErrorType: f.Span.ErrorType(), Recovered: f.Recovered, Fatal: f.Fatal(), Repeats: f.Repeats,
	}
	if f.Kind == analysis.FailedScore {
		finding.Score = new(newScoreJSON(f.Score()))
	}
	if before, ok := a.StepBefore(f.Span); ok {
		finding.PreviousSpanID = new(before.ID())
	}
	return finding
}

// Records has a row for each finding.
func (w whyReport) Records() document.Records {
	titles := []string{"trace_id", "kind", "span_id", "name", "error_type", "recovered", "start", "previous_span_id", "summary"}
	return document.Records{Titles: titles, Rows: func(p *document.Page, write document.RowWriter) {
		p.EachTrace(w.Traces, func(p *document.Page, i int) {
			a := w.Analyse(i)
			for _, f := range a.Findings() {
				row := newFindingJSON(a, f)
				var previous string
				if row.PreviousSpanID != nil {
					previous = *row.PreviousSpanID
				}
				write(p, []string{
					a.Trace().ID(), row.Kind, row.SpanID, row.Name, row.ErrorType,
					strconv.FormatBool(row.Recovered), wording.MachineTime(f.Span.Time()), previous, row.Summary,
				})
			}
		})
	}}
}
