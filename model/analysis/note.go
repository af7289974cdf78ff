package analysis

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// NoteKind is a pattern that costs money without being wrong.
type NoteKind uint8

// The kinds of note.
const (
	// ContextGrowth is an agent whose input grows with every call.
	ContextGrowth NoteKind = iota
	// HeavyReader is an agent that takes most of the input and writes little.
	HeavyReader
)

func (k NoteKind) String() string { return [...]string{"context_growth", "heavy_reader"}[k] }

// Note is a remark on cost. Unlike a Finding, it is not a problem.
type Note struct {
	Kind        NoteKind
	First, Last model.Span   // the calls that it is about, of one agent
	Totals      model.Totals // of those calls
}

// Notes lists the remarks on cost. The result must not be changed.
func (a *Analysis) Notes() []Note { return a.notes }

func (n *Note) add(call model.Span) {
	if n.Totals.Calls == 0 {
		n.First = call
	}
	n.Last = call
	n.Totals.AddSpan(call)
}

// A context has grown when it at least doubles, by a real amount, over several calls.
const (
	growthCalls  = 4
	growthFactor = 2
	growthTokens = 500
	growthNotes  = 3
)

type caller struct{ agent, model record.Symbol }

// callerOf returns who made a call, and its input if it is a chat.
func callerOf(call model.Span) (who caller, input int64) {
	if call.Kind() != record.KindChat {
		return who, 0
	}
	return caller{call.Scope().Agent, call.Labels().Model}, int64(call.Usage().Input)
}

// rise is a run of one caller's calls in which the input never falls.
type rise struct {
	from, to                   int // where it begins and ends, among the calls of all callers
	calls                      int
	firstInput, lastInput, sum int64
}

func (r *rise) add(index int, input int64) {
	r.to = index + 1
	r.calls++
	r.lastInput = input
	r.sum += input
}

func (r *rise) hasGrown() bool {
	return r.calls >= growthCalls && r.lastInput >= max(r.firstInput*growthFactor, r.firstInput+growthTokens)
}

// growingContexts notes the heaviest rising run of calls of each agent and model.
func (a *Analysis) growingContexts(calls []int32) (notes []Note) {
	if len(calls) < growthCalls {
		return nil
	}
	type runs struct{ current, heaviest rise }
	byCaller := map[caller]runs{}
	for i, position := range calls {
		who, input := callerOf(a.span(position))
		if input == 0 {
			continue
		}
		r := byCaller[who]
		if r.current.calls == 0 || input < r.current.lastInput {
			r.current = rise{from: i, firstInput: input}
		}
		r.current.add(i, input)
		if r.current.hasGrown() && r.current.sum > r.heaviest.sum {
			r.heaviest = r.current
		}
		byCaller[who] = r
	}
	var rises []rise
	for _, r := range byCaller {
		if r.heaviest.calls > 0 {
			rises = append(rises, r.heaviest)
		}
	}
	slices.SortFunc(rises, func(x, y rise) int {
		return cmp.Or(cmp.Compare(y.sum, x.sum), cmp.Compare(calls[x.from], calls[y.from]))
	})
	for _, r := range rises[:min(len(rises), growthNotes)] {
		notes = append(notes, a.growthNote(calls[r.from:r.to]))
	}
	return notes
}

// growthNote sums those of some calls that have the same caller as the first.
func (a *Analysis) growthNote(calls []int32) (note Note) {
	first, _ := callerOf(a.span(calls[0]))
	for _, position := range calls {
		if who, input := callerOf(a.span(position)); who == first && input > 0 {
			note.add(a.span(position))
		}
	}
	return note
}

// heavyReader notes an agent with most of the input, but a far smaller share of the output.
func (a *Analysis) heavyReader(calls []int32) []Note {
	const (
		leastInputShare   = 0.6
		mostOutputShare   = 0.5
		mostOutputToInput = 2.0 / 3 // of the two shares
	)
	byAgent := map[record.Symbol]*Note{}
	for _, position := range calls {
		call := a.span(position)
		if agent := call.Scope().Agent; agent != 0 && call.Kind() == record.KindChat {
			if byAgent[agent] == nil {
				byAgent[agent] = &Note{Kind: HeavyReader}
			}
			byAgent[agent].add(call)
		}
	}
	whole := a.trace.Totals()
	for _, note := range byAgent {
		read := float64(note.Totals.Input) / float64(whole.Input)
		written := float64(note.Totals.Output) / float64(whole.Output)
		if read >= leastInputShare && written < mostOutputShare && written <= read*mostOutputToInput {
			return []Note{*note}
		}
	}
	return nil
}
