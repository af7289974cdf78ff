package report

import (
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// A deep chain with many findings would make paths quadratic. So a trace's paths are
// whole until they add up to pathBudget ids for each of its spans, and short after that.
const (
	pathBudget = 32
	shortPath  = 32
)

type whyTraceJSON struct {
	traceJSON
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

// unsigned is a sentence without the sign before it.
func unsigned(sentence termtext.Badge) string {
	_, text, _ := strings.Cut(sentence.Text, " ")
	return text
}

func newWhyTraceJSON(a *analysis.Analysis) whyTraceJSON {
	shape := whyTraceJSON{traceJSON: newTraceJSON(a.Trace()), Verdict: unsigned(wording.Verdict(a)), Notes: []noteJSON{}, Time: []sinkJSON{}}
	if costliest, ok := a.Costliest(0); ok {
		shape.CostliestSpan = new(costliest.ID())
	}
	if a.Sources().Answered {
		shape.LastAnswer = a.Sources().Answer.ID()
	}
	for _, step := range a.Sources().Steps {
		shape.Sources = append(shape.Sources, step.ID())
	}
	for _, note := range a.Notes() {
		shape.Notes = append(shape.Notes, noteJSON{note.Kind.String(), note.Last.ID(), note.Last.Agent(), wording.NoteSentence(note)})
	}
	for _, sink := range first(a.TimeSinks(), listedSinks) {
		shape.Time = append(shape.Time, sinkJSON{sink.Longest.Name(), sink.Longest.ID(), sink.Steps, wording.Milliseconds(sink.Time), sink.Share})
	}
	return shape
}

// findingShaper shapes the findings of one trace.
type findingShaper struct {
	*analysis.Analysis
	budget int
}

func newFindingShaper(a *analysis.Analysis) *findingShaper {
	return &findingShaper{a, pathBudget * max(a.Trace().Len(), 1<<15)}
}

func (s *findingShaper) shape(f analysis.Finding) findingJSON {
	shape := findingJSON{
		Kind: f.Kind.String(), SpanID: f.Span.ID(), Name: f.Span.Name(), Summary: unsigned(wording.Sentence(f)),
		ErrorType: f.Span.ErrorType(), Recovered: f.Recovered, Fatal: f.Fatal(), Repeats: f.Repeats,
	}
	if before, ok := s.StepBefore(f.Span); ok {
		shape.PreviousSpanID = new(before.ID())
	}
	s.budget -= f.Span.Depth()
	for step := range analysis.PathToRoot(f.Span) {
		if shape.PathShortened = s.budget < 0 && len(shape.Path) == shortPath; shape.PathShortened {
			break
		}
		shape.Path = append(shape.Path, step.ID())
	}
	return shape
}

func writeWhyJSON(p *page, set analysis.Set) error {
	var totals model.Totals
	for _, trace := range set.Traces {
		totals.Add(new(trace.Totals()))
	}
	p.openList(documentJSON{newTotalsJSON(totals)}, "traces")
	p.eachTrace(set.Traces, func(p *page, i int) {
		a := set.Analyse(i)
		p.nextItem(i == 0)
		p.openList(newWhyTraceJSON(a), "findings")
		shaper := newFindingShaper(a)
		for j, f := range a.Findings() {
			shape := shaper.shape(f)
			if p.Privacy.Reveals() {
				detail, err := p.detail(f.Span)
				shape.Attributes = p.Privacy.RevealedValues(detail)
				p.fail(err)
			}
			if p.item(j == 0, shape); p.err != nil {
				return
			}
		}
		p.closeList()
	})
	return p.endJSON()
}

func writeWhyCSV(p *page, set analysis.Set) error {
	p.row(strings.Fields("trace_id kind span_id name error_type recovered start previous_span_id summary")...)
	p.eachTrace(set.Traces, func(p *page, i int) {
		a := set.Analyse(i)
		for _, f := range a.Findings() {
			var previous string
			if before, ok := a.StepBefore(f.Span); ok {
				previous = before.ID()
			}
			p.row(a.Trace().ID(), f.Kind.String(), f.Span.ID(), f.Span.Name(), f.Span.ErrorType(),
				strconv.FormatBool(f.Recovered), wording.MachineTime(f.Span.Time()), previous, unsigned(wording.Sentence(f)))
		}
	})
	return p.flush()
}
