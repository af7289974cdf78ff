package read

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// transcript is a conversation with what stands beside its messages. It never changes.
type transcript struct {
	*conversation.Conversation
	places  *conversation.Places
	readErr error // why some messages may be missing
	totals  model.Totals

	turns        map[model.TraceKey]*turn
	byKey        map[uint64]int        // the index of the entry with each Key
	problems     map[int][]problem     // by entry
	scores       map[int][]model.Score // by entry; those that fail are among the problems
	stops        []int                 // the entries that e goes to, in order
	insideCounts []int                 // by entry; see inside
	costliest    []int                 // the entries that end a call's reply, the costliest first
	agents       map[string]int        // counts the agents in the order that they first speak

	speakerWidth, costWidth int // of the widest
}

// turn is what is known about one trace of a conversation.
type turn struct {
	number   int // from 1
	analysis *analysis.Analysis
	problems []problem
}

// problem is a finding, with the error message of its span if it has one.
type problem struct {
	analysis.Finding
	message string
}

// source reads conversations, and remembers the last so that it need only read what is new.
type source struct {
	policy privacy.Policy

	lock   sync.Mutex // work that was cancelled may still be reading
	reader conversation.Reader
}

// read returns the transcript of some traces. Earlier may be nil. If not, its work is used again.
func (s *source) read(ctx context.Context, traces []model.Trace, earlier *transcript) *transcript {
	s.lock.Lock()
	c, err := s.reader.Read(ctx, traces)
	s.lock.Unlock()
	t := &transcript{
		Conversation: c, places: c.Places(), readErr: err, totals: c.Totals(),
		turns: map[model.TraceKey]*turn{}, byKey: map[uint64]int{}, problems: map[int][]problem{}, agents: map[string]int{},
		scores: map[int][]model.Score{},
	}
	for i, trace := range traces {
		var next turn
		if known := earlier.turnOf(trace); known != nil {
			next = *known
		} else {
			next = s.analyse(ctx, trace)
		}
		next.number = i + 1
		t.turns[trace.Key()] = &next
		t.placeProblems(&next)
	}
	slices.Sort(t.stops)
	t.stops = slices.Compact(t.stops)
	t.indexEntries()
	return t
}

// turnOf returns nil unless the transcript has the trace just as it is.
func (t *transcript) turnOf(trace model.Trace) *turn {
	if t == nil {
		return nil
	}
	if known := t.turns[trace.Key()]; known != nil && known.analysis.Trace().Same(trace) {
		return known
	}
	return nil
}

// analyse leaves what cannot be read for the transcript's readErr to report.
func (s *source) analyse(ctx context.Context, trace model.Trace) (result turn) {
	const messageWidth = 300
	policy := s.policy
	policy.Content = true // the view is a request for it
	result.analysis, _ = analysis.Analyse(trace).WithDetails(ctx)
	details := trace.Snapshot().NewDetailReader()
	for _, finding := range result.analysis.Findings() {
		p := problem{Finding: finding}
		if finding.Kind == analysis.Error && ctx.Err() == nil {
			detail, _ := details.Borrow(finding.Span)
			p.message = strings.Clone(wording.ErrorMessage(finding.Span, detail, policy.PassedOn, messageWidth))
		}
		if finding.Kind == analysis.FailedScore {
			p.message = wording.ScoreComment(finding.Score())
		}
		result.problems = append(result.problems, p)
	}
	return result
}

func (t *transcript) placeProblems(of *turn) {
	if len(t.Entries) == 0 {
		return
	}
	for _, p := range of.problems {
		entry := t.places.Of(p.Span)
		t.problems[entry] = append(t.problems[entry], p)
		if _, isStop := of.analysis.ProblemIndex(p.Span); isStop {
			t.stops = append(t.stops, entry)
		}
	}
	for score := range of.analysis.Trace().Scores() {
		if !score.Fails() {
			entry := t.places.Of(score.Span())
			t.scores[entry] = append(t.scores[entry], score)
		}
	}
}

func (t *transcript) indexEntries() {
	t.insideCounts = make([]int, len(t.Entries))
	for i := range slices.Backward(t.Entries) {
		if call := t.Entries[i].Parent; call != none {
			t.insideCounts[call] += 1 + t.insideCounts[i]
		}
	}
	for i := range t.Entries {
		e := &t.Entries[i]
		t.byKey[e.Key] = i
		t.speakerWidth = max(t.speakerWidth, termtext.Width(wording.Speaker(e).Text))
		if _, known := t.agents[e.Agent]; !known && e.Role.IsModel() {
			t.agents[e.Agent] = len(t.agents)
		}
		if !t.EndsReply(i) {
			continue
		}
		t.costWidth = max(t.costWidth, termtext.Width(wording.Cost(t.spentOn(i))))
		if t.spentOn(i).Tokens() > 0 {
			t.costliest = append(t.costliest, i)
		}
	}
	slices.SortStableFunc(t.costliest, func(a, b int) int {
		return cmp.Compare(analysis.Weight(t.spentOn(b)), analysis.Weight(t.spentOn(a)))
	})
}

// turnAt is the turn in which an entry first appeared.
func (t *transcript) turnAt(e *conversation.Entry) *turn { return t.turns[e.Span.Trace().Key()] }

// spentOn is the totals of the call whose reply an entry is part of.
func (t *transcript) spentOn(entry int) model.Totals {
	return t.Calls[t.Entries[entry].Call].Span.Own()
}

// inside returns the entries of the sub-agent that a tool call started. Most have none.
func (t *transcript) inside(call int) []conversation.Entry {
	return t.Entries[call+1 : call+1+t.insideCounts[call]]
}
