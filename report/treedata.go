package report

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
)

type traceJSON struct {
	ID         string     `json:"id"`
	Start      string     `json:"start,omitempty"`
	DurationMS float64    `json:"duration_ms,omitempty"`
	Totals     totalsJSON `json:"totals"`
}

func newTraceJSON(trace model.Trace) traceJSON {
	return traceJSON{trace.ID(), MachineTime(trace.Start()), Milliseconds(trace.Duration()), newTotalsJSON(trace.Totals())}
}

type treeSpanJSON struct {
	spanJSON
	SelfMS     float64           `json:"self_ms,omitempty"`
	TimeShare  float64           `json:"time_share,omitempty"`
	Critical   bool              `json:"critical,omitempty"`
	Ancestor   bool              `json:"ancestor,omitempty"` // kept only because a match is below it
	Attributes map[string]string `json:"attributes,omitempty"`
}

type documentJSON struct {
	Totals totalsJSON `json:"totals"`
}

func (w *treeWriter) writeJSON(all iter.Seq[*analysis.Analysis]) error {
	s := newJSONStream(w.Output)
	s.open(documentJSON{newTotalsJSON(w.selection.Totals())}, "traces")
	row := new(treeSpanJSON)
	for a := range all {
		matches := w.selection.In(a.Trace())
		s.open(newTraceJSON(a.Trace()), "spans")
		for span := range matches.Shown() {
			*row = treeSpanJSON{
				spanJSON: newSpanJSON(span), SelfMS: Milliseconds(a.SelfTime(span)), TimeShare: a.TimeShare(span),
				Critical: span.Duration() > 0 && a.OnCriticalPath(span), Ancestor: !matches.Has(span.Position()),
			}
			if w.Privacy.Reveals() {
				row.Attributes = w.Privacy.revealedJSON(w.detail(span))
			}
			if s.item(row); s.err != nil {
				return s.err
			}
		}
		s.close()
	}
	return s.end()
}

func (w *treeWriter) writeCSV(all iter.Seq[*analysis.Analysis]) error {
	s := newCSVStream(w.Writer)
	heading := strings.Fields(`trace_id id parent_id depth name kind agent model input_tokens output_tokens
		cache_read_tokens cache_write_tokens reasoning_tokens cost finish error_type start duration_ms self_ms critical`)
	if w.Privacy.Reveals() {
		heading = append(heading, "content")
	}
	if err := s.row(heading...); err != nil {
		return err
	}
	for a := range all {
		for span := range w.selection.In(a.Trace()).Shown() {
			cells := spanCells(a, span)
			if w.Privacy.Reveals() {
				cells = append(cells, strings.Join(w.Privacy.revealedText(w.detail(span)), "\n"))
			}
			if err := s.row(cells...); err != nil {
				return err
			}
		}
	}
	return s.end()
}

func spanCells(a *analysis.Analysis, span model.Span) []string {
	s := newSpanJSON(span)
	var cost, errorType string
	if s.Cost != nil {
		cost = csvNumber(*s.Cost)
	}
	if s.ErrorType != nil {
		errorType = *s.ErrorType
	}
	return []string{
		a.Trace().ID(), s.ID, span.ParentID(), csvNumber(s.Depth), s.Name, s.Kind, s.Agent, span.Model(),
		csvNumber(s.InputTokens), csvNumber(s.OutputTokens),
		csvNumber(s.CacheReadTokens), csvNumber(s.CacheWriteTokens), csvNumber(s.ReasoningTokens),
		cost, span.Finish().String(), errorType,
		s.Start, csvNumber(s.DurationMS), csvNumber(Milliseconds(a.SelfTime(span))), strconv.FormatBool(a.OnCriticalPath(span)),
	}
}
