package analysis

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Verdict is the one thing to say about a trace.
type Verdict struct {
	// Lead is the finding that mattered most to the user, or nil if nothing is marked wrong.
	Lead *Finding
	// Cause is the last failure before Lead, if there was one that no retry made good.
	Cause *Finding
	// Adjacent says that Cause is in the step before Lead.
	Adjacent bool
	// More counts the other findings.
	More int
}

// Verdict returns the one thing to say about the trace.
func (a *Analysis) Verdict() Verdict { return a.verdict }

// judge leads with the most important finding. But where the request outlived a
// failure, a spoilt answer or a loop that came of it is what the user saw.
func (a *Analysis) judge() (v Verdict) {
	if len(a.findings) == 0 {
		return v
	}
	v.Lead = &a.findings[0]
	v.More = len(a.findings) - 1
	if v.Lead.Severity() != int(Error) {
		return v
	}
	inOrder := func(earlier, later *Finding) bool {
		return a.compareTimes(positionOf(earlier.Span), positionOf(later.Span)) <= 0
	}
	outcome := slices.IndexFunc(a.findings, func(f Finding) bool { return f.Kind.spoilsAnswer() && inOrder(v.Lead, &f) })
	if outcome < 0 {
		return v
	}
	v.Lead = &a.findings[outcome]
	for i := 0; a.findings[i].Kind == Error && inOrder(&a.findings[i], v.Lead); i++ {
		v.Cause = &a.findings[i]
	}
	before, ok := a.StepBefore(v.Lead.Span)
	v.Adjacent = ok && Contains(before, v.Cause.Span)
	v.More--
	return v
}

// spoilsAnswer reports whether a finding of this kind is one that the agent's user sees.
func (k Kind) spoilsAnswer() bool {
	return k == Truncated || k == Filtered || k == Loop || k == Tripped
}

// Sources are the places to look when nothing is marked wrong but the answer is.
type Sources struct {
	// Answer is the last chat call. It is valid only if Answered.
	Answer   model.Span
	Answered bool
	// Steps are the last few retrieval and tool steps that were over before Answer
	// began, in time order, and Total counts all of them.
	Steps []model.Span
	Total int
}

// Sources returns the trace's last answer and the steps that fed it.
func (a *Analysis) Sources() Sources { return a.sources }

// MayGoOn reports whether a trace is not known to have ended. A program writes its root
// last, and a coding agent's turn has no end of its own, so either may be live without a
// running span.
func (a *Analysis) MayGoOn(watch model.Watch) bool {
	root := a.trace.Root()
	wasStopped := root.Labels().Flags.Has(record.Ended) // as when the user refused its last tool
	lacksEnd := root.IsPlaceholder() || a.awaitsTool() && !wasStopped
	return a.trace.Running() || lacksEnd && watch.IsLive(a.trace)
}

// HasAnswer reports whether the last call, in Sources, is the trace's last word.
func (a *Analysis) HasAnswer(watch model.Watch) bool {
	return a.sources.Answered && !a.awaitsTool() && !a.MayGoOn(watch)
}

// awaitsTool reports whether the last call asked for a tool, and no root says that the trace ended there.
func (a *Analysis) awaitsTool() bool {
	root := a.trace.Root()
	hasOwnEnd := root.IsRecorded() && !root.Labels().Flags.Has(record.CoversChildren)
	return a.sources.Answered && a.sources.Answer.Finish() == record.FinishToolCall && !hasOwnEnd
}

func (a *Analysis) findSources(calls, steps []int32) (s Sources) {
	const listed = 5
	for _, position := range slices.Backward(calls) {
		if call := a.span(position); call.Kind() == record.KindChat {
			s.Answer = call
			s.Answered = true
			break
		}
	}
	for _, position := range slices.Backward(steps) {
		if step := a.span(position); s.Answered && follows(step, s.Answer) {
			s.Total++
			if s.Total <= listed {
				s.Steps = append(s.Steps, step)
			}
		}
	}
	slices.Reverse(s.Steps)
	return s
}
