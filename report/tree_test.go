package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// branching is a root with groups of six leaves, whose last leaf has the longest name.
func branching(trace string, groups int, start time.Duration) []modeltest.Span {
	spans := []modeltest.Span{{Trace: trace, ID: "r", Name: "root", Start: start, End: start + time.Second}}
	for g := range groups {
		spans = append(spans, modeltest.Span{Trace: trace, ID: fmt.Sprint(g), Parent: "r", Name: "group"})
		for leaf := range 6 {
			spans = append(spans, modeltest.Span{Trace: trace, ID: fmt.Sprint(g, ".", leaf), Parent: fmt.Sprint(g), Name: "leaf"})
		}
	}
	spans[len(spans)-1].Name = "leaf with a long name"
	return spans
}

func TestATraceDrawnInPartsHasNoSeams(t *testing.T) {
	const many = 800
	if len(document.Divide(many*7)) < 2 {
		t.Fatal("the traces are too small to be divided")
	}
	sizes := []int{2, many, many, 300, 1}
	var spans []modeltest.Span
	var want []string
	for i, groups := range sizes {
		spans = append(spans, branching(fmt.Sprint("t", i), groups, time.Duration(i+1)*time.Hour)...)
		for g := range groups {
			group, guide := "├ group", "│ "
			if g == groups-1 {
				group, guide = "└ group", "  "
			}
			want = append(append(want, group), slices.Repeat([]string{guide + "├ leaf"}, 5)...)
			want = append(want, guide+"└ leaf"+wording.If(g == groups-1, " with a long name"))
		}
	}
	var rows []string
	for line := range strings.Lines(answers(t, Output{}, spans...)["tree"]) {
		if strings.ContainsAny(line, "├└") {
			rows = append(rows, strings.TrimSuffix(line, "\n"))
		} else if strings.HasPrefix(line, "root") && !strings.HasPrefix(line, termtext.Pad("root", termtext.Width("  └ leaf with a long name"))+"  1.00s") {
			t.Errorf("the names' column does not fit the last: %q", line)
		}
	}
	if !slices.Equal(rows, want) {
		t.Errorf("%d rows are not the %d that were wanted", len(rows), len(want))
	}

	var decoded struct {
		Traces []struct{ Spans []struct{ ID string } }
	}
	if err := json.Unmarshal([]byte(answers(t, Output{Form: JSON}, spans...)["tree"]), &decoded); err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, trace := range decoded.Traces {
		for _, span := range trace.Spans {
			ids = append(ids, span.ID)
		}
	}
	if !slices.EqualFunc(ids, spans, func(id string, span modeltest.Span) bool { return id == span.ID }) {
		t.Errorf("the JSON has %d spans of %d, or has them out of order", len(ids), len(spans))
	}
}

func TestASpanWithNoEndIsUnfinishedOnceItsTraceIsSilent(t *testing.T) {
	snapshot := modeltest.Snapshot(modeltest.Span{ID: "a", Name: "step", Start: time.Second, Flags: record.Running})
	selection := query.All(snapshot)
	started := time.Unix(0, snapshot.Trace(0).Start())
	for silence, want := range map[time.Duration]string{time.Minute: "● running", time.Hour: "○ unfinished"} {
		tree := &treeReport{Set: analysis.Set{Traces: selection.Traces()}, selection: selection, watch: model.Watch{Now: started.Add(silence)}}
		for _, form := range []Form{Text, Markdown} {
			var out strings.Builder
			if err := (Output{Writer: &out, Form: form}).write(tree); err != nil || !strings.Contains(out.String(), want) {
				t.Errorf("after %v, %s lacks %q (error: %v):\n%s", silence, form.Row().Name, want, err, &out)
			}
		}
	}
}
