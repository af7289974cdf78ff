package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/modeltest"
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
	const many = wholeRows / 5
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

	var document struct {
		Traces []struct{ Spans []struct{ ID string } }
	}
	if err := json.Unmarshal([]byte(answers(t, Output{Form: JSON}, spans...)["tree"]), &document); err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, trace := range document.Traces {
		for _, span := range trace.Spans {
			ids = append(ids, span.ID)
		}
	}
	if !slices.EqualFunc(ids, spans, func(id string, span modeltest.Span) bool { return id == span.ID }) {
		t.Errorf("the JSON has %d spans of %d, or has them out of order", len(ids), len(spans))
	}
}

func TestAnObjectIsWrittenAsTheLibraryWould(t *testing.T) {
	for _, number := range []float64{0, 1, -2.5, 1e-6, 9.9e-7, 1.5e-12, 1e21, 123456789.125, math.MaxFloat64} {
		for _, text := range []string{"", "plain {", `"\`, "é\x1b\u009b\u202e\xff<"} {
			o := openObject(nil)
			o.number("a", number)
			o.text("b", text)
			expectText(t, string(o.close()), string(AppendJSON(nil, map[string]any{"a": number, "b": text})))
		}
	}
}
