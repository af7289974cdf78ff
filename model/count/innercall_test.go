package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestOuterCalls(t *testing.T) {
	call := spanOf(record.KindChat, 5)
	bareCall := spanOf(record.KindChat, 0)
	tool := spanOf(record.KindTool, 0)
	checkRoles(t, map[string]roleCase{
		"tokens over none":            {[]Span{call, bareCall}, OuterCall},
		"a call over a tool's call":   {[]Span{call, tool, bareCall}, Call},
		"an agent over a tool's call": {[]Span{spanOf(record.KindAgent, 5), tool, bareCall}, OuterCall},
	})
}

func TestInnerCalls(t *testing.T) {
	if !IsInnerCall(spanOf(record.KindChat, 0)) || IsInnerCall(spanOf(record.KindChat, 5)) {
		t.Error("just the call without tokens may be replaced")
	}
	if InnerCallKeepsFinish(spanOf(record.KindChat, 0)) || !InnerCallKeepsFinish(finished(spanOf(record.KindChat, 0))) {
		t.Error("just the call that has a finish reason keeps it")
	}
}
