package analysis_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model/analysis"
)

func TestLoops(t *testing.T) {
	with := func(name, arguments string) span { return tool(name, "arguments", arguments) }
	search, tests := with("search", "refunds"), with("bash", "go test")
	times := func(n int, spans ...span) []span { return slices.Repeat(spans, n) }
	each := func(n int, build func(i int) span) (spans []span) {
		for i := range n {
			spans = append(spans, build(i))
		}
		return spans
	}
	changing := func(arguments string) func(int) span {
		return func(i int) span { return tool("poll", "arguments", arguments, "result", fmt.Sprint("state ", i)) }
	}
	for name, c := range map[string]struct {
		spans []span
		want  string
	}{
		"the same input three times": {times(3, search), "loop:s1×3"},
		"twice is a retry":           {times(2, search), ""},
		"with model calls between":   {times(4, span{Model: "m", In: 10}, search), "loop:s2×4"},
		"two tools in turn":          {times(4, search, with("open", "1")), "loop:s2×4 loop:s3×3"},
		"different inputs":           {each(5, func(i int) span { return with("search", fmt.Sprint("page", i)) }), ""},
		"inputs not recorded":        {times(5, tool("search")), ""},
		"inputs withheld":            {times(5, with("search", "[REDACTED]")), ""},
		"only the input's type":      {times(5, tool("search", "input.mime_type", "application/json")), ""},
		"flattened arguments":        {times(3, tool("weather", "arguments.city", "Oslo")), "loop:s1×3"},
		"tests after each edit":      {[]span{tests, with("edit", "a"), tests, with("edit", "b"), tests, with("edit", "c"), tests}, ""},
		"edits not recorded":         {times(4, tests, tool("edit")), ""},
		"a short poll":               {each(4, changing("job 7")), ""},
		"an endless poll":            {each(6, changing("job 7")), "loop:s1×6"},
		"paging with no arguments":   {each(9, changing("{}")), ""},
		"one call for each agent":    {each(3, func(i int) span { s := search; s.Agent = fmt.Sprint("agent", i); return s }), ""},
		"calls side by side":         {each(3, func(int) span { s := search; s.Start, s.End = ms, 90*ms; return s }), ""},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, "findings", describe(analyse(t, under(c.spans...)...).Findings()), c.want)
		})
	}
}

func TestLoopsWaitForDetails(t *testing.T) {
	quick := analysis.Analyse(traceOf(under(slices.Repeat([]span{tool("search", "input", "x")}, 3)...)...))
	expect(t, "needing details", quick.NeedsDetails(), true)
	full, err := quick.WithDetails(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	last := find(t, full, "s3")
	expect(t, "the full analysis", fmt.Sprint(full.NeedsDetails(), full.Problems(), full.IsRepeat(last)), "false 1 true")
	expect(t, "the first, afterwards", fmt.Sprint(quick.NeedsDetails(), quick.Problems(), quick.IsRepeat(last)), "true 0 false")
}
