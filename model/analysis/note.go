package analysis

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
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

// growingContexts notes the heaviest rising run of calls of each agent and model.
func (a *Analysis) growingContexts(calls []int32) (notes []Note) {
	if len(calls) < growthCalls {
		return nil
	}
	type runs struct{ current, heaviest Note }
	byCaller := map[[2]model.Symbol]*runs{}
	for _, position := range calls {
		call := a.span(position)
		input := int64(call.Usage().Input)
		if input == 0 || call.Kind() != model.KindChat {
			continue
		}
		caller := [2]model.Symbol{call.Scope().Agent, call.Labels().Model}
		r := byCaller[caller]
		if r == nil {
			r = &runs{}
			byCaller[caller] = r
		} else if input < int64(r.current.Last.Usage().Input) {
			r.current = Note{}
		}
		r.current.add(call)
		first := int64(r.current.First.Usage().Input)
		if r.current.Totals.Calls >= growthCalls && input >= max(first*growthFactor, first+growthTokens) &&
			r.current.Totals.Input > r.heaviest.Totals.Input {
			r.heaviest = r.current
		}
	}
	for _, r := range byCaller {
		if r.heaviest.Totals.Calls > 0 {
			notes = append(notes, r.heaviest)
		}
	}
	slices.SortFunc(notes, func(x, y Note) int {
		return cmp.Or(cmp.Compare(y.Totals.Input, x.Totals.Input), cmp.Compare(x.First.Position(), y.First.Position()))
	})
	return notes[:min(len(notes), growthNotes)]
}

// heavyReader notes an agent with most of the input, but a far smaller share of the output.
func (a *Analysis) heavyReader(calls []int32) []Note {
	const mostInput, littleOutput = 0.6, 2.0 / 3
	byAgent := map[model.Symbol]*Note{}
	for _, position := range calls {
		call := a.span(position)
		if agent := call.Scope().Agent; agent != 0 && call.Kind() == model.KindChat {
			if byAgent[agent] == nil {
				byAgent[agent] = &Note{Kind: HeavyReader}
			}
			byAgent[agent].add(call)
		}
	}
	whole := a.trace.Totals()
	for _, note := range byAgent {
		read, written := float64(note.Totals.Input)/float64(whole.Input), float64(note.Totals.Output)/float64(whole.Output)
		if read >= mostInput && written < 0.5 && written <= read*littleOutput {
			return []Note{*note}
		}
	}
	return nil
}
