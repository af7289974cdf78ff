package ingesttest

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Named returns the first span with this name.
func Named(tb testing.TB, snapshot *model.Snapshot, name string) model.Span {
	tb.Helper()
	for _, trace := range snapshot.ByTime() {
		for span := range trace.Spans() {
			if span.Name() == name {
				return span
			}
		}
	}
	tb.Fatalf("no span %q in:\n%s", name, Outline(snapshot))
	return model.Span{}
}

// ExpectDetails fails the test unless the span's details have each of these lines:
//
//	top_k=5
//	input.value=Where is my order? (hidden)
//	exception: exception.type=TimeoutError
func ExpectDetails(tb testing.TB, span model.Span, lines ...string) {
	tb.Helper()
	detail, err := span.Detail()
	if err != nil {
		tb.Fatal(err)
	}
	got := "\n"
	list := func(prefix string, attributes []record.Attribute) {
		for _, a := range attributes {
			got += prefix + a.Key + "=" + a.Value
			if a.Class() == field.Content {
				got += " (hidden)"
			}
			got += "\n"
		}
	}
	list("", detail.Attributes)
	for _, event := range detail.Events {
		list(event.Name+": ", event.Attributes)
	}
	for _, line := range lines {
		if !strings.Contains(got, "\n"+line+"\n") {
			tb.Errorf("%s lacks %s in:%s", span.Name(), line, got)
		}
	}
}

// ExpectProblem fails the test unless the only problem is on this line and says this.
func ExpectProblem(tb testing.TB, update pipeline.Update, line int, cause string) {
	tb.Helper()
	if p := update.Problems; len(p) != 1 || p[0].Line != line || !strings.Contains(p[0].Cause, cause) {
		tb.Errorf("problems %+v, want %q on line %d", p, cause, line)
	}
}

// ExpectContent fails the test unless what a span has under a key holds each text.
func ExpectContent(tb testing.TB, span model.Span, key string, texts ...string) {
	tb.Helper()
	detail, err := span.Detail()
	var values []string
	for _, a := range detail.Attributes {
		if a.Key == key {
			values = append(values, a.Value)
		}
	}
	for _, text := range texts {
		if err != nil || !strings.Contains(strings.Join(values, "\n"), text) {
			tb.Errorf("%s of %s lacks %q: %q, %v", key, span.Name(), text, values, err)
		}
	}
}
