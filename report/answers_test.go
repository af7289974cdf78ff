package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// answers writes tree, why and diff for some spans.
func answers(t *testing.T, out Output, spans ...modeltest.Span) map[string]string {
	t.Helper()
	selection := query.All(modeltest.Snapshot(spans...))
	all, side := analysis.Set{Traces: selection.Traces()}, analysis.SideOf(selection)
	texts := map[string]string{}
	for name, write := range map[string]func(Output) error{
		"tree": func(out Output) error { return Tree(t.Context(), out, selection, all) },
		"why":  func(out Output) error { return Why(t.Context(), out, Inquiry{Set: all, Limit: 5}) },
		"diff": func(out Output) error { return Diff(out, analysis.Compare(side, side), "a", "b", 40) },
	} {
		var text strings.Builder
		out.Writer = &text
		if err := write(out); err != nil {
			t.Fatal(err)
		}
		texts[name] = text.String()
		if out.Form == JSON && !json.Valid([]byte(text.String())) {
			t.Fatalf("%s wrote broken JSON:\n%s", name, &text)
		}
	}
	return texts
}

func privateSpans() []modeltest.Span {
	return []modeltest.Span{
		{ID: "r", Name: "turn", Title: "secret-title", User: "secret-user"},
		{ID: "a", Parent: "r", Tool: "lookup", Title: "secret-title", Error: "timeout", Attributes: []string{
			"error.message", "secret-message", "arguments", "secret-arguments", "user_id", "secret-user", "colour", "secret-other",
		}},
		{ID: "b", Parent: "r", Model: "m", In: 1500, Out: 400, Finish: record.FinishLength, Attributes: []string{"prompt", "secret-prompt"}},
	}
}

func secretsIn(text string) (found []string) {
	for _, secret := range []string{"title", "message", "arguments", "prompt", "user", "other"} {
		if strings.Contains(text, "secret-"+secret) {
			found = append(found, secret)
		}
	}
	return found
}

func TestWhatEachFormLetsThrough(t *testing.T) {
	for _, c := range []struct {
		form   Form
		policy privacy.Policy
		want   string
	}{
		{Text, privacy.Policy{}, "[title message]"},
		{JSON, privacy.Policy{}, "[]"},
		{CSV, privacy.Policy{}, "[]"},
		{Markdown, privacy.Policy{}, "[]"},
		{Text, privacy.Policy{Keep: []string{"prompt"}}, "[title message prompt]"},
		{JSON, privacy.Policy{Keep: []string{"prompt"}}, "[prompt]"},
		{CSV, privacy.Policy{Keep: []string{"colour"}}, "[other]"},
		{Markdown, privacy.Policy{Keep: []string{"error.message"}}, "[message]"},
		{Text, privacy.Policy{Content: true}, "[title message arguments prompt user]"},
		{JSON, privacy.Policy{Content: true}, "[message arguments prompt user other]"},
		{Markdown, privacy.Policy{Content: true}, "[message arguments prompt user]"},
	} {
		texts := answers(t, Output{Form: c.form, Privacy: c.policy}, privateSpans()...)
		if got := fmt.Sprint(secretsIn(texts["tree"] + texts["why"] + texts["diff"])); got != c.want {
			t.Errorf("form %d with %+v shows %s, want %s", c.form, c.policy, got, c.want)
		}
	}
}

func TestTicket(t *testing.T) {
	a := analysis.Analyse(modeltest.Snapshot(privateSpans()...).Trace(0))
	expectText(t, Ticket(t.Context(), a.Trace().Span(2), privacy.Policy{}), `### ✂ Answer cut off: chat m hit its token limit.

- **Span:** chat m (b) · ✂ length
- **Path:** turn › chat m
- **Before it:** lookup (a) · ✗ timeout
- **Spent:** 1,500 in, 400 out · $0.0105 · 100% of the trace's cost
- **Model:** m
- **Cost:** 1,500 in × $3.00 + 400 out × $15.00 per million = $0.0105 (your price)
- **Trace:** t
- **In all:** 1 call · 1,500 in, 400 out · $0.010500
- **Verdict:** ✂ Answer cut off: chat m hit its token limit. Before it, lookup failed: timeout.
`)
	for span := range a.Trace().Spans() {
		if found := secretsIn(Ticket(t.Context(), span, privacy.Policy{})); found != nil {
			t.Errorf("the note on %s shows %v", span.ID(), found)
		}
	}
}

func TestVerdicts(t *testing.T) {
	type spans = []modeltest.Span
	call := modeltest.Span{ID: "z", Model: "m", In: 5}
	for want, input := range map[string]spans{
		"· Nothing is marked wrong.": {call},
		"· Nothing is marked wrong. The last answer drew on retrieve and search.": {{ID: "a", Name: "retrieve"}, {ID: "b", Tool: "search"}, call},
		"● Not finished. Nothing is marked wrong so far.":                         {{ID: "a", Start: 1, Flags: record.Running}},
		"✗ GET failed: 503. With it, handle failed: RunError.": {
			{ID: "a", Name: "handle", Error: "RunError"}, {ID: "b", Parent: "a", Name: "GET", Error: "503"},
		},
		"✗ search failed: timeout. Recovered: a later call succeeded.": {{ID: "a", Tool: "search", Error: "timeout"}, {ID: "b", Tool: "search"}},
		"⊘ Answer filtered: chat m was stopped by its provider (filtered). Earlier, search failed. 1 more finding.": {
			{ID: "a", Tool: "search", Flags: record.Failed}, {ID: "b", Kind: record.KindChat}, {ID: "c", Model: "m", In: 5, Finish: record.FinishFiltered},
		},
		"⚑ Guardrail tripped: pii.": {{ID: "a", Name: "pii", Flags: record.Tripped}},
	} {
		expectText(t, wording.Verdict(analysis.Analyse(modeltest.Snapshot(input...).Trace(0)), model.Watch{}).Text, want)
	}
}

func TestNamesCannotSteerAnyForm(t *testing.T) {
	const name = "=\x1b[2J<b>[x](y)\n# z"
	spans := []modeltest.Span{
		{Trace: name, ID: name, Name: name, Error: name, Agent: name, Title: name, Attributes: []string{"error.message", name, "prompt", name}},
		{Trace: name, ID: "b", Parent: name, Name: name, Model: name, In: 5, Finish: record.FinishLength},
		{Trace: "other", ID: "c", Model: "unpriced", In: 5},
	}
	for form, signs := range map[Form][]string{Text: {"\n# z"}, JSON: nil, CSV: {",=", "\n=", `"=`}, Markdown: {"<b>", "[x](", "\n# z"}} {
		for command, text := range answers(t, Output{Form: form, Privacy: privacy.Policy{Content: true}}, spans...) {
			for _, sign := range append(signs, "\x1b") {
				if strings.Contains(text, sign) {
					t.Errorf("%s in form %d holds %q:\n%s", command, form, sign, text)
				}
			}
		}
	}
}

func TestTextFitsItsTerminal(t *testing.T) {
	long := strings.Repeat("検索_", 30)
	spans := []modeltest.Span{
		{ID: "r", Name: long, Start: 1, End: 9 * time.Second},
		{ID: "a", Parent: "r", Name: long, Error: "timeout", Start: time.Second, End: 2 * time.Second},
		{ID: "b", Parent: "r", Model: "m", In: 135_000, Out: 400, Finish: record.FinishLength, Start: 2 * time.Second, End: 9 * time.Second},
		{Trace: "other", ID: "c", Model: "unpriced", In: 5},
	}
	for _, width := range []int{72, 80, 120, 200} {
		for command, text := range answers(t, Output{Style: termtext.Style{Colour: termtext.TerminalColour, Width: width}}, spans...) {
			for line := range strings.Lines(text) {
				if termtext.Width(line) > width {
					t.Errorf("%s at %d cells wrote %d: %s", command, width, termtext.Width(line), line)
				}
			}
		}
	}
}

func TestOutputIsLinearInADeepChain(t *testing.T) {
	const depth = 5000
	spans := make([]modeltest.Span, depth)
	for i := range spans {
		spans[i] = modeltest.Span{ID: fmt.Sprint("s", i+1), Parent: fmt.Sprint("s", i), Name: "step", Flags: record.Tripped}
	}
	for _, form := range []Form{Text, JSON, CSV, Markdown} {
		for command, text := range answers(t, Output{Form: form}, spans...) {
			if len(text) > 2500*depth {
				t.Errorf("%s in form %d wrote %d bytes a span", command, form, len(text)/depth)
			}
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	selection := query.All(modeltest.Snapshot(privateSpans()...))
	all, side := analysis.Set{Traces: selection.Traces()}, analysis.SideOf(selection)
	for _, form := range []Form{Text, JSON, CSV, Markdown} {
		out := Output{Writer: fullDisk{}, Form: form}
		for _, err := range []error{Tree(t.Context(), out, selection, all), Why(t.Context(), out, Inquiry{Set: all, Limit: 0}), Diff(out, analysis.Compare(side, side), "a", "b", 0)} {
			if !errors.Is(err, errFull) {
				t.Errorf("form %d returned %v", form, err)
			}
		}
	}
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
