package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestWrappers(t *testing.T) {
	call := spanOf(record.KindChat, 5)
	bareCall := spanOf(record.KindChat, 0)
	step := spanOf(record.KindNone, 0)
	tool := spanOf(record.KindTool, 0)
	checkRoles(t, map[string]roleCase{
		"tokens over tokens":                 {[]Span{call, call}, Wrapper},
		"with spans between":                 {[]Span{call, step, bareCall, call}, Wrapper},
		"no tokens over tokens":              {[]Span{bareCall, call}, Wrapper},
		"no tokens over none":                {[]Span{bareCall, bareCall}, Wrapper},
		"a finish reason over tokens":        {[]Span{finished(spanOf(record.KindNone, 0)), call}, Wrapper},
		"a finish reason over no call":       {[]Span{finished(spanOf(record.KindNone, 0)), step}, Step},
		"nothing to repeat over tokens":      {[]Span{step, call}, Step},
		"nothing to repeat over none":        {[]Span{step, bareCall}, Step},
		"a call over a tool's call":          {[]Span{call, tool, call}, Call},
		"a bare call over a tool's call":     {[]Span{bareCall, tool, bareCall}, Call},
		"tokens of no kind over a tool's":    {[]Span{spanOf(record.KindNone, 5), tool, call}, Call},
		"a call over a tool with tokens":     {[]Span{call, spanOf(record.KindTool, 5)}, Call},
		"an agent over a tool's call":        {[]Span{spanOf(record.KindAgent, 5), tool, call}, Wrapper},
		"a finish reason over a tool's call": {[]Span{finished(spanOf(record.KindNone, 0)), tool, call}, Wrapper},
	})
}
