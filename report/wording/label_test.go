package wording_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/wording"
)

func TestLabelNamesAToolOnce(t *testing.T) {
	for name, want := range map[string]string{"tool_call": "tool_call  search_web", "execute_tool search_web": "execute_tool search_web"} {
		span := modeltest.Snapshot(modeltest.Span{ID: "a", Name: name, Kind: record.KindTool, Tool: "search_web"}).Trace(0).Root()
		if got := wording.Label(span, 40); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
