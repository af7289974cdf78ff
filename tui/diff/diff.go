// Package diff is the explorer's comparison of two marked traces.
package diff

import (
	"context"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/view"
)

// maxSteps is how many of the steps that differ are listed.
const maxSteps = 1000

// Mark marks a trace, or unmarks it. With another one marked, it compares the two.
func Mark(env *view.Env, key model.TraceKey) {
	before, hasBefore := env.Snapshot.TraceByKey(env.Marked)
	after, hasAfter := env.Snapshot.TraceByKey(key)
	switch {
	case env.Marked == key:
		env.Marked = 0
		env.Say("Unmarked.")
	case env.Snapshot.Len() < 2:
		env.Say("A diff needs two traces, and there is only one.")
	case env.Marked == 0 || !hasBefore || !hasAfter:
		env.Marked = key
		env.Say(`Marked as "before". Press d on another trace to compare them.`)
	default:
		env.Marked = 0
		t := env.Theme
		policy := env.Privacy
		policy.Content = env.ShowsContent(before.Key()) && env.ShowsContent(after.Key())
		page := view.NewSlowPage(env, "Diff", func(ctx context.Context, width int) []string {
			const margins = 2
			return compare(ctx, before, after, report.Output{Style: t.Report(width - margins), Privacy: policy})
		})
		env.Ask(view.Push{View: page})
	}
}

// compare draws what the diff command prints.
func compare(ctx context.Context, before, after model.Trace, out report.Output) []string {
	const nameWidth = 32
	name := func(trace model.Trace) string { return "trace " + termtext.Clip(trace.ID(), nameWidth) }
	var text strings.Builder
	out.Writer = &text
	diff := analysis.CompareTraces(before, after)
	_ = diff.CompareContent(ctx)                                    // what cannot be read is left out
	_ = report.Diff(out, diff, name(before), name(after), maxSteps) // a Builder cannot fail
	lines := strings.Split(strings.TrimRight(text.String(), "\n"), "\n")
	for i, line := range lines {
		lines[i] = " " + line
	}
	return lines
}
