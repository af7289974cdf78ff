package model

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// Span is one span of a trace in a snapshot. It is a small value: copy it freely.
type Span struct {
	snapshot *Snapshot
	tree     *tree
	position int32
}

func (s Span) node() *node   { return &s.tree.nodes[s.position] }
func (s Span) entry() *entry { return s.snapshot.entryOf(s.tree, s.position) }

// Handle names the span in later snapshots too.
func (s Span) Handle() Handle { return s.node().handle }

// Trace returns the trace that the span is part of.
func (s Span) Trace() Trace { return Trace{s.snapshot, s.tree} }

// Position is the span's place in its trace, depth first.
func (s Span) Position() int { return int(s.position) }

// SubtreeEnd is the position after the span's last descendant.
func (s Span) SubtreeEnd() int { return int(s.node().end) }

// HasChildren reports whether any span hangs under this one.
func (s Span) HasChildren() bool { return s.node().end > s.position+1 }

// Depth is 0 for a root.
func (s Span) Depth() int { return int(s.node().depth) }

// Parent returns the span above, or false for a root.
func (s Span) Parent() (Span, bool) {
	parent := s.node().parent
	return Span{s.snapshot, s.tree, parent}, parent >= 0
}

// Children yields the spans directly below, in order.
func (s Span) Children() iter.Seq[Span] { return s.Trace().siblings(s.Position()+1, s.SubtreeEnd()) }

// ID is the span's id as it was written, or one made up for it.
func (s Span) ID() string { return s.snapshot.idText(s.id()) }

func (s Span) id() record.ID {
	id := s.entry().id
	switch h := s.Handle(); {
	case s.IsPlaceholder():
		id = s.snapshot.entries.at(uint32(h &^ parentOfTag)).parent
	case s.node().role.has(roleGroup):
		id = record.KeyOf("group", s.Trace().ID(), s.Agent()).ID()
	}
	return id
}

// ParentID is the ID of the span above, or "" for a root.
func (s Span) ParentID() string {
	if parent, ok := s.Parent(); ok {
		return parent.ID()
	}
	return ""
}

// Labels returns what the span says about itself, for grouping and filtering by
// symbol. The result must not be changed.
func (s Span) Labels() *record.Labels { return s.snapshot.labels.At(s.entry().labels) }

// Scope returns whose work the span is, with what it inherits.
func (s Span) Scope() record.Scope { return s.snapshot.scope(s.node().scope, s.tree.id) }

// Name is the span's name, or the best that can be made for it. It is safe to pass on.
func (s Span) Name() string {
	labels := s.Labels()
	switch {
	case labels.Name != 0:
		return s.snapshot.Text(labels.Name)
	case s.IsPlaceholder():
		return "(missing parent)"
	case s.node().role.has(roleGroup) && s.Kind() != record.KindTurn:
		return cmp.Or(s.Agent(), s.Trace().ID())
	case labels.Model != 0 && s.Kind().IsCall():
		return s.Kind().String() + " " + s.Model()
	case labels.Tool != 0:
		return s.Tool()
	case labels.Kind == record.KindAgent && s.Agent() != "":
		return s.Agent()
	}
	return s.Kind().String()
}

// Title is the user's own text for the span, such as a turn's prompt. It may be
// shown but not passed on.
func (s Span) Title() string { return s.snapshot.Text(s.Labels().Title) }

// kindOfTrace is the kind that an attachment to the whole trace gives a made-up root.
func (s Span) kindOfTrace() record.Kind {
	for _, h := range s.tree.logs {
		if e := s.snapshot.entries.at(uint32(h)); e.id == 0 {
			return s.snapshot.labels.At(e.labels).Kind
		}
	}
	return record.KindNone
}

// Kind is the part that the span plays.
func (s Span) Kind() record.Kind {
	kind := s.Labels().Kind
	switch n := s.node(); {
	case kind != record.KindNone:
	case n.role.has(roleCall):
		return record.KindChat
	case n.role.has(roleGroup) && n.parent == isRoot:
		return cmp.Or(s.kindOfTrace(), record.KindWorkflow)
	case n.role.has(roleGroup):
		return record.KindAgent
	}
	return kind
}

// Model is the model that answered, else the one asked for.
func (s Span) Model() string { return s.snapshot.Text(s.Labels().Model) }

// Provider is who served the call, as recorded.
func (s Span) Provider() string { return s.snapshot.Text(s.Labels().Provider) }

// Tool is the name of the tool that the span ran.
func (s Span) Tool() string { return s.snapshot.Text(s.Labels().Tool) }

// Service is the program that recorded the span.
func (s Span) Service() string { return s.snapshot.Text(s.Labels().Service) }

// ErrorType is the short, safe name of the span's failure, if it gave one.
func (s Span) ErrorType() string { return s.snapshot.Text(s.Labels().ErrorType) }

// Agent is the span's agent, or that of its nearest ancestor with one.
func (s Span) Agent() string { return s.snapshot.Text(s.Scope().Agent) }

// Run is the span's run id, or that of its nearest ancestor with one.
func (s Span) Run() string { return s.snapshot.Text(s.Scope().Run) }

// Session is the span's conversation, or that of its nearest ancestor with one.
func (s Span) Session() string { return s.snapshot.Text(s.Scope().Session) }

// Project is where a coding agent worked.
func (s Span) Project() string { return s.snapshot.Text(s.Scope().Project) }

// User is the whole user id. Mask it before showing it.
func (s Span) User() string { return s.snapshot.Text(s.Scope().User) }

// Start is in Unix nanoseconds, or 0 if unknown.
func (s Span) Start() int64 {
	start, _ := s.snapshot.timesOf(s.tree, s.position)
	return start
}

// End is in Unix nanoseconds, or 0 if unknown or still to come.
func (s Span) End() int64 {
	_, end := s.snapshot.timesOf(s.tree, s.position)
	return end
}

// Time is when the span happened: its start, else its end, else 0.
func (s Span) Time() int64 { return either(s.snapshot.timesOf(s.tree, s.position)) }

// Duration is how long the span took, or 0 if unknown. A span may have a duration
// but no Start or End.
func (s Span) Duration() time.Duration {
	if start, end := s.snapshot.timesOf(s.tree, s.position); start != 0 {
		return time.Duration(max(end-start, 0))
	}
	if s.Labels().Flags.Has(record.DurationOnly) {
		return time.Duration(s.entry().end)
	}
	return 0
}

// Running reports whether the span has begun but not ended.
func (s Span) Running() bool { return s.Labels().Flags.Has(record.Running) }

// Failed reports whether the span itself is marked as failed.
func (s Span) Failed() bool { return s.Labels().Flags.Has(record.Failed) }

// Tripped reports whether the span is a guardrail that fired.
func (s Span) Tripped() bool { return s.Labels().Flags.Has(record.Tripped) }

// IsPlaceholder reports whether the span stands in for a parent that has not been seen.
func (s Span) IsPlaceholder() bool { return s.node().role.has(rolePlaceholder) }

// IsRecorded reports whether the span was in the input, rather than made up to
// hold others. Only recorded spans are counted.
func (s Span) IsRecorded() bool {
	return s.Handle().stored() && !s.Labels().Flags.Has(record.Synthetic)
}

// CycleCut reports whether the span was made a root to break a cycle of parents.
func (s Span) CycleCut() bool { return s.node().role.has(roleCycleCut) }

// IsCall reports whether the span is counted as a model call.
func (s Span) IsCall() bool { return s.node().role.has(roleCall) }

// IsWrapper reports whether the span only repeats the calls below it.
func (s Span) IsWrapper() bool { return s.node().role.has(roleWrapper) }

// IsRepeat reports whether the span's call is counted at another span.
func (s Span) IsRepeat() bool { return s.node().role.has(roleRepeat) }

// FilledBy lists the rows and other reports that were merged into the span's call.
func (s Span) FilledBy() []Handle {
	if !s.node().role.has(roleFilled) {
		return nil
	}
	return s.tree.fillAt(s.position).from
}

// Inferred reports whether a row of a token CSV was matched to the span.
func (s Span) Inferred() bool {
	return slices.ContainsFunc(s.FilledBy(), func(h Handle) bool {
		return s.snapshot.labels.At(s.snapshot.entries.at(uint32(h)).labels).Flags.Has(record.Row)
	})
}

// Usage is the tokens counted at this span: none unless it is a call.
func (s Span) Usage() record.Usage {
	if !s.IsCall() {
		return record.Usage{}
	}
	return s.entry().usage
}

// Finish is why the model stopped. A wrapper or a repeat has none.
func (s Span) Finish() record.Finish {
	if !s.node().role.has(roleFinishes) {
		return record.FinishNone
	}
	return s.Labels().Finish
}

// FinishWord is the provider's own word for Finish.
func (s Span) FinishWord() string {
	if s.Finish() == record.FinishNone {
		return ""
	}
	return cmp.Or(s.snapshot.Text(s.Labels().FinishWord), s.Finish().String())
}

// Measures are the counts, lengths of time and billing facts that only some spans have.
func (s Span) Measures() record.Measures { return s.snapshot.measuresOf(s.tree, s.position) }

// Cost is what this span alone cost, in dollars. It is 0 when Unpriced.
func (s Span) Cost() float64 { return s.node().cost }

// Unpriced reports whether the span spent tokens at an unknown price.
func (s Span) Unpriced() bool { return s.node().role.has(roleUnpriced) }

// PriceSource says where a call's Cost came from.
func (s Span) PriceSource() PriceSource { return s.node().price }

// Route is where the call went, as its price was looked up.
func (s Span) Route() Route { return s.snapshot.route(s.Labels(), hasLocalTimings(s.Measures())) }

// Charge is what the call's cost depends on, to price it by another Tariff.
func (s Span) Charge() Charge { return s.snapshot.charge(s.tree, s.position, s.entry(), s.Labels()) }

// Working shows how a call's Cost was reached.
func (s Span) Working() Working {
	return s.snapshot.tariffs.of(s.snapshot.options.Pricer, s.Route()).Explain(s.Charge())
}

// Totals sums the span and all below it, in constant time. Traces is 0.
func (s Span) Totals() (sum Totals) {
	end := s.node().end
	if end-s.position > rollupSize {
		return s.tree.rollupAt(s.position).totals
	}
	for position := s.position; position < end; position++ {
		s.snapshot.addSpan(&sum, s.tree, position)
	}
	return sum
}

// Own is the totals of the span alone, without those below it.
func (s Span) Own() (own Totals) {
	own.AddSpan(s)
	return own
}
