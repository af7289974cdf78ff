package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

type span = modeltest.Span

const ms = time.Millisecond

func traceOf(spans ...span) model.Trace { return modeltest.Snapshot(spans...).Trace(0) }

func analyse(t *testing.T, spans ...span) *analysis.Analysis {
	t.Helper()
	a, err := analysis.Analyse(traceOf(spans...)).WithDetails(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// under gives spans a root "r", which is the parent of those that name none.
func under(spans ...span) []span {
	all := []span{{ID: "r", Name: "root"}}
	for i, s := range spans {
		if s.Parent == "" {
			s.Parent = "r"
		}
		if s.ID == "" {
			s.ID = fmt.Sprint("s", i+1)
		}
		all = append(all, s)
	}
	return all
}

func tool(name string, attributes ...string) span {
	return span{Kind: record.KindTool, Tool: name, Attributes: attributes}
}

func failing(s span) span {
	s.Error = "x"
	return s
}

func find(t *testing.T, a *analysis.Analysis, id string) model.Span {
	t.Helper()
	for s := range a.Trace().Spans() {
		if s.ID() == id {
			return s
		}
	}
	t.Fatalf("no span %s", id)
	return model.Span{}
}

func idOf(s model.Span, ok bool) string {
	if !ok {
		return ""
	}
	return s.ID()
}

func describe(findings []analysis.Finding) string {
	var words []string
	for _, f := range findings {
		word := f.Kind.String() + ":" + f.Span.ID()
		if f.Repeats > 0 {
			word += fmt.Sprint("×", f.Repeats)
		}
		if f.Recovered {
			word += "(recovered)"
		}
		if f.Fatal() {
			word += "(fatal)"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// randomTrace makes spans that lie inside their parents, on whole seconds, and often overlap.
func randomTrace(random *rand.Rand, trace string, size int) []span {
	spans := []span{{Trace: trace, ID: "s0", Name: "root", Start: time.Second, End: 200 * time.Second}}
	for len(spans) < size {
		parent := spans[random.IntN(len(spans))]
		if parent.In > 0 || parent.End-parent.Start < 2*time.Second {
			continue
		}
		s := span{Trace: trace, ID: fmt.Sprint("s", len(spans)), Parent: parent.ID, Name: fmt.Sprint("step", random.IntN(3))}
		s.Start = parent.Start + time.Duration(random.IntN(int((parent.End-parent.Start)/time.Second)))*time.Second
		s.End = s.Start + time.Duration(1+random.IntN(int((parent.End-s.Start)/time.Second)))*time.Second
		if random.IntN(2) == 0 {
			s.Name, s.Model = "", fmt.Sprint("model-", random.IntN(2))
			s.In, s.Out = 1+random.Uint32N(5000), random.Uint32N(500)
			s.Finish = []record.Finish{record.FinishStop, record.FinishStop, record.FinishLength}[random.IntN(3)]
		}
		if random.IntN(8) == 0 {
			s.Error = "timeout"
		}
		spans = append(spans, s)
	}
	return spans
}
