package rule

import (
	"context"
	"math"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Cross moves the watcher on to the store that follows a turnover. The last snapshot that it
// saw must be the one before that. The samples of what was dropped go on counting, merged
// into a few. It fails only when ctx ends.
func (w *Watcher) Cross(ctx context.Context, turnover *model.Turnover) error {
	for _, watched := range w.rules {
		dropped := watched.moveSamples(turnover)
		watched.tracker.cross(turnover, dropped)
		if err := watched.findDroppedParts(ctx, turnover.After); err != nil {
			return err
		}
	}
	w.last = turnover.After
	return nil
}

// after returns the id that a sample has after a turnover, or false if it was dropped.
func (id sampleID) after(turnover *model.Turnover) (sampleID, bool) {
	if id.span == 0 {
		key := turnover.Key(id.trace)
		return sampleID{trace: key, score: id.score}, hasTrace(turnover.After, key)
	}
	span := turnover.Handle(id.span)
	return sampleID{trace: turnover.TraceOf(span), span: span, score: id.score}, span != 0
}

// moveSamples gives the kept samples their new ids, and returns the others.
func (w *watchedRule) moveSamples(turnover *model.Turnover) (dropped []sample) {
	moved := samplesByTrace{}
	for _, ofTrace := range w.samples {
		for _, s := range ofTrace {
			if id, isKept := s.after(turnover); isKept {
				s.sampleID = id
				moved[id.trace] = append(moved[id.trace], s)
			} else {
				dropped = append(dropped, s)
			}
		}
	}
	w.samples = moved
	return dropped
}

// findDroppedParts works out, for a rule about whole traces, how much of each kept trace's
// value is in spans that were dropped.
func (w *watchedRule) findDroppedParts(ctx context.Context, after *model.Snapshot) error {
	w.droppedParts = map[model.TraceKey]float64{}
	if w.rule.SampleKind() != perTrace {
		return nil
	}
	selection, err := query.All(after).Where(ctx, w.rule.where, nil)
	if err != nil {
		return err
	}
	for matches := range selection.EveryTrace() {
		key := matches.Trace().Key()
		if len(w.samples[key]) == 0 {
			continue
		}
		kept, _ := w.rule.measureTrace(matches)
		if whole := w.samples[key][0].value; whole != kept {
			w.droppedParts[key] = whole - kept
		}
	}
	return nil
}

// withDroppedPart returns the sample of a trace that has lost spans, given that of the rest,
// which there may not be.
func (w *watchedRule) withDroppedPart(rest []sample, trace model.Trace, part float64) []sample {
	whole := sample{sampleID: sampleID{trace: trace.Key()}, at: trace.End(), value: part, weight: 1}
	if len(rest) > 0 {
		whole.value += rest[0].value
	}
	if w.rule.rate != nil {
		whole.value = min(whole.value, 1) // a trace fails only once
	}
	return []sample{whole}
}

// movedKeys returns a table by stable id with the ids that hold after a turnover.
func movedKeys[V any](table map[sampleID]V, turnover *model.Turnover) map[sampleID]V {
	moved := map[sampleID]V{}
	for id, value := range table {
		if id, isKept := id.after(turnover); isKept {
			moved[sample{sampleID: id}.stableID()] = value
		}
	}
	return moved
}

func (t *sampleTracker) cross(turnover *model.Turnover, _ []sample) {
	t.reported = movedKeys(t.reported, turnover)
}

func (t *totalTracker) cross(turnover *model.Turnover, dropped []sample) {
	t.dropped = t.tally.rule.merge(t.appendNew(t.dropped, dropped), math.MaxInt64)
	t.old = movedKeys(t.old, turnover)
}

const (
	// slicesPerWindow is how finely dropped samples keep their times.
	slicesPerWindow = 1000
	// These bound what is remembered of input whose times are in no order.
	mostMergedSamples = 100_000
	mostReported      = 1000
)

func (t *windowTracker) cross(turnover *model.Turnover, dropped []sample) {
	// No window that a recent sample can be in reaches further back. The median is taken
	// because one sample may have any time at all.
	earliest := int64(math.MinInt64)
	if len(dropped) > 0 {
		slices.SortFunc(dropped, compareTimes)
		earliest = dropped[len(dropped)/2].at - t.length
	}
	var kept, gone []sample
	for _, s := range t.timeline {
		id, isKept := s.after(turnover)
		switch {
		case isKept:
			s.sampleID = id
			kept = append(kept, s)
		case s.at >= earliest:
			gone = append(gone, s)
		}
	}
	merged := inTimeOrder(t.rule.merge(gone, max(t.length/slicesPerWindow, 1)))
	t.timeline = inTimeOrder(append(kept, last(merged, mostMergedSamples)...))
	t.reported = slices.Clone(last(t.reported, mostReported))

	ignored := map[sampleID]sample{}
	for _, s := range t.ignored {
		if id, isKept := s.after(turnover); isKept {
			s.sampleID = id
			ignored[s.stableID()] = s
		}
	}
	t.ignored = ignored
}

func last[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }
