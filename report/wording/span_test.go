package wording

import (
	"strconv"
	"testing"

	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/report/privacy"
)

func TestErrorMessage(t *testing.T) {
	for _, c := range []struct {
		attributes []string
		want       string
	}{
		{[]string{"message", "lookup done", "error.message", " no route to host\n"}, "no route to host"},
		{[]string{"error", "true", "message", "disk full"}, "disk full"},
		{[]string{"error", "true"}, ""},
		{[]string{"error.message", "timeout"}, ""},
	} {
		span := modeltest.Snapshot(modeltest.Span{ID: "a", Error: "timeout", Attributes: c.attributes}).Trace(0).Root()
		detail, err := span.Detail()
		if err != nil {
			t.Fatal(err)
		}
		expectText(t, ErrorMessage(span, detail, privacy.Policy{}.Shown, 40), c.want)
		expectText(t, ErrorMessage(span, detail, privacy.Policy{}.PassedOn, 40), "")
	}
}

func TestALongPathKeepsItsOwnRootAndItsEnd(t *testing.T) {
	spans := []modeltest.Span{{ID: "other", Name: "other"}, {ID: "0", Name: "0"}}
	for i := 1; i <= 4; i++ {
		spans = append(spans, modeltest.Span{ID: strconv.Itoa(i), Parent: strconv.Itoa(i - 1), Name: strconv.Itoa(i)})
	}
	last := modeltest.Snapshot(spans...).Trace(0).Span(5)
	expectText(t, Path(last, 5), "0 › 1 › 2 › 3 › 4")
	expectText(t, Path(last, 4), "0 › (2 more) › 3 › 4")
}
