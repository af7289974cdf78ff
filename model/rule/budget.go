package rule

import (
	"context"
	"fmt"
	"sync"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// Budget decides whether a running program may make another call. It is safe for concurrent use.
type Budget struct {
	rules       []*Rule
	watcher     *Watcher
	allowDoubts bool

	mu       sync.Mutex
	dropped  int32    // spans, as of the last turnover
	breaches []Result // so far
}

// NewBudget returns a budget of which nothing is spent. Unless allowDoubts is set, a limit
// on tokens or dollars also stops the program when a call cannot be counted towards it,
// since it would then never be reached.
func NewBudget(rules []*Rule, allowDoubts bool) *Budget {
	return &Budget{rules: rules, watcher: NewWatcher(rules...), allowDoubts: allowDoubts}
}

// Exceeded returns the result of a rule that is Broken or Unmeasured, or nil if the
// program may go on. It fails only when ctx ends.
func (b *Budget) Exceeded(ctx context.Context, snapshot *model.Snapshot) (*Result, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var err error
	isOfCurrentStore := snapshot.Dropped().Spans == b.dropped
	if isOfCurrentStore {
		err = b.observe(ctx, snapshot)
	}
	if len(b.breaches) > 0 {
		return &b.breaches[0], nil
	}
	if err != nil || b.allowDoubts {
		return nil, err
	}
	for _, r := range b.rules {
		if result, err := r.uncounted(ctx, snapshot); result != nil || err != nil {
			return result, err
		}
	}
	return nil, nil
}

// Cross is Watcher.Cross, and must be called with each turnover.
func (b *Budget) Cross(ctx context.Context, turnover *model.Turnover) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.dropped = turnover.After.Dropped().Spans
	if err := b.observe(ctx, turnover.Before); err != nil {
		return err
	}
	return b.watcher.Cross(ctx, turnover)
}

func (b *Budget) observe(ctx context.Context, snapshot *model.Snapshot) (err error) {
	if len(b.breaches) == 0 {
		b.breaches, err = b.watcher.Observe(ctx, snapshot)
	}
	return err
}

// uncounted returns an Unmeasured result if the rule's figure leaves out what a call spent.
func (r *Rule) uncounted(ctx context.Context, snapshot *model.Snapshot) (*Result, error) {
	if r.metric == nil || !r.metric.OnlyCalls || !r.isCeiling() {
		return nil, nil
	}
	selection, err := query.All(snapshot).Where(ctx, r.where, nil)
	if err != nil {
		return nil, err
	}
	if r.Unit() == query.Dollars && selection.Totals().Unpriced > 0 {
		return new(r.judgeSelection(selection)), nil
	}
	// Embeddings are left out: they cost little, and Gemini never gives their counts.
	for matches := range selection.Matches() {
		for span := range matches.Spans() {
			if span.Kind() == record.KindChat && span.LacksUsage() {
				return new(r.unmeasured(fmt.Sprintf("%s answered without token counts", span.Model()))), nil
			}
		}
	}
	return nil, nil
}
