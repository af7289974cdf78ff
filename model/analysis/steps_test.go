package analysis_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
)

// outlined makes spans from an outline, in which a dot for each level stands before a name.
// Names begin with "call", "tool", "agent", "guard", "failed", "slow" or "running" to be one.
func outlined(outline string) (spans []span) {
	var path []string
	for i, word := range strings.Fields(outline) {
		name := strings.TrimLeft(word, ".")
		depth := len(word) - len(name)
		s := span{ID: strconv.Itoa(i), Name: name, Kind: record.KindWorkflow, Start: time.Duration(i+1) * time.Second}
		s.End = s.Start + time.Millisecond
		if depth > 0 {
			s.Parent = path[depth-1]
		}
		path = append(path[:depth], s.ID)
		switch is := func(prefix string) bool { return strings.HasPrefix(name, prefix) }; {
		case is("call"):
			s.Kind = record.KindChat
			s.Model = "m"
			s.In = uint32(100 + i)
		case name == "tool":
			s.Kind = record.KindTool
		case is("agent"):
			s.Kind = record.KindAgent
		case is("guard"):
			s.Kind = record.KindGuardrail
		case is("failed"):
			s.Error = "timeout"
		case is("slow"):
			s.End = s.Start + time.Minute
		case is("running"):
			s.End = 0
			s.Flags = record.Running
		}
		spans = append(spans, s)
	}
	return spans
}

func TestStepsLeaveOutWhatOnlyPassesWorkOn(t *testing.T) {
	for _, c := range []struct{ why, outline, kept string }{
		{"templates and routers", "r .node ..seq ...prompt ...call ..route .node ..call", "r call call"},
		{"a layer around everything", "r .graph ..call ..tool", "r call tool"},
		{"the outermost of a group's layers", "r .team ..graph ...call ...tool .team ..call", "r team call tool call"},
		{"a stage with its own name", "r .start .plan ..seq ...call .write ..call", "r plan call write call"},
		{"a name of its own further down", "r .team ..plan ...call ..call .call", "r team call call call"},
		{"steps inside a step count as one", "r .tools ..tool ...seq ....call .tools ..tool", "r tool call tool"},
		{"the only agent", "r .agent ..agent ...call", "r agent call"},
		{"the only agent, again and again", "r .agent ..call .agent ..call", "r call call"},
		{"agents in turn", "r .agentA ..call .agentB ..call .agentA ..call", "r agentA call agentB call agentA call"},
		{"a guardrail", "r .guard .call", "r guard call"},
		{"a problem", "r .seq ..failed .call", "r failed call"},
		{"where the time went", "r .call .seq ..slow", "r call slow"},
		{"what is waited for", "r .call .seq ..running", "r call running"},
		{"no step at all", "r .get ..select", "r get select"},
	} {
		a := analyse(t, outlined(c.outline)...)
		steps := a.Steps()
		var kept []string
		for s := range a.Trace().Spans() {
			if steps.Has(s.Position()) {
				kept = append(kept, s.Name())
			}
		}
		expect(t, c.why, strings.Join(kept, " "), c.kept)
		expect(t, c.why+": hidden", steps.Hidden(), a.Trace().Len()-len(kept))
	}
}

func TestStepsAreMostlyHiddenAmongManyOthers(t *testing.T) {
	for _, c := range []struct {
		calls, others int
		want          bool
	}{{1, 9, false}, {1, 10, true}, {11, 12, false}, {10, 12, true}} {
		outline := "r" + strings.Repeat(" .call", c.calls) + strings.Repeat(" .route", c.others)
		expect(t, outline, analyse(t, outlined(outline)...).Steps().MostlyHidden(), c.want)
	}
}

func TestTheKeptStepBefore(t *testing.T) {
	a := analyse(t, outlined("r .start .tools ..tool ...call .route .tools ..prompt ..call")...)
	steps := a.Steps()
	expect(t, "before the last call", idOf(a.KeptBefore(find(t, a, "8"), steps)), "3")
	expect(t, "before the tool", idOf(a.KeptBefore(find(t, a, "3"), steps)), "")
	expect(t, "the kind of a template", analysis.StepKind(find(t, a, "7")), record.KindNone)
}
