package live

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
)

// Cross reports what was new in the last snapshot before a turnover, and moves the monitor on
// to the new store. It fails only when ctx ends.
func (m *Monitor) Cross(ctx context.Context, turnover *model.Turnover) (Report, error) {
	report, err := m.Observe(ctx, turnover.Before)
	if err != nil {
		return Report{}, err
	}
	m.feed.cross(turnover)
	m.loops.cross(turnover)
	m.spikes.cross(turnover)
	m.streaks.cross(turnover)
	m.losses.cross(turnover)
	var landed []model.Handle
	for _, old := range m.landed {
		if h := turnover.Handle(old); h != 0 {
			landed = append(landed, h)
		}
	}
	m.landed = landed
	return report, m.rules.Cross(ctx, turnover)
}

// CrossInHistory is for a turnover that comes before the first snapshot. It returns the newest
// lines of the spans that are dropped, up to Options.History. The others will be in a snapshot.
func (m *Monitor) CrossInHistory(ctx context.Context, turnover *model.Turnover) ([]Change, error) {
	dropped := latest{limit: m.history}
	feed := Feed{Filter: m.feed.Filter, Trace: m.feed.Trace}
	err := feed.Advance(ctx, turnover.Before, func(change Change) {
		if m.history != 0 && turnover.Handle(change.Span.Handle()) == 0 {
			dropped.add(change)
		}
	})
	if err != nil {
		return nil, err
	}
	if err := m.rules.Skip(ctx, turnover.Before); err != nil {
		return nil, err
	}
	return dropped.sorted(), m.rules.Cross(ctx, turnover)
}

// cross moves the lines of the spans that are kept.
func (f *Feed) cross(turnover *model.Turnover) {
	f.storeUnstoredLines()
	old := f.lines
	f.lines = lineTable{swappedIDs: map[model.Handle]model.Handle{}}
	for page, lines := range old.pages {
		for i := 0; lines != nil && i < linesPerPage; i++ {
			if !lines[i].landed {
				continue
			}
			if h := turnover.Handle(model.Handle(page*linesPerPage + i)); h != 0 {
				*f.lines.at(h) = lines[i]
			}
		}
	}
	for span, idOf := range old.swappedIDs {
		if turnover.Handle(span) != 0 && turnover.Handle(idOf) != 0 {
			f.lines.swappedIDs[turnover.Handle(span)] = turnover.Handle(idOf)
		}
	}
	for trace := range turnover.After.Traces() {
		for span := range trace.Spans() {
			if span.IsRecorded() {
				f.lines.at(span.Handle()).cross(turnover, span)
			}
		}
	}
	f.last = turnover.After
}

func (f *Feed) storeUnstoredLines() {
	replay := feedUpdate{feed: f, emit: func(Change) {}}
	for key := range f.unstored {
		if trace, ok := f.last.TraceByKey(key); ok {
			replay.visitTrace(trace)
		}
	}
	f.unstored = nil
}

// cross keeps the new handle of a line's span from looking like news.
func (l *line) cross(turnover *model.Turnover, span model.Span) {
	if !l.landed {
		return
	}
	l.labelsHash = hashLabels(span)
	if l.trace != span.Trace().IDSymbol() && !turnover.KeepsSymbol(l.trace) {
		l.trace = span.Trace().IDSymbol()
	}
}

func (d *loopDetector) cross(turnover *model.Turnover) {
	alerted := map[model.Handle]bool{}
	for old := range d.alerted {
		alerted[turnover.Handle(old)] = true
	}
	d.alerted = alerted
	d.searchedSize = map[model.TraceKey]int{}

	for d.endOfHistory != 0 && turnover.Handle(d.endOfHistory) == 0 {
		d.endOfHistory--
	}
	d.endOfHistory = turnover.Handle(d.endOfHistory)
}

func (d *spikeDetector) cross(turnover *model.Turnover) {
	for key := range d.recentSizes {
		if !turnover.KeepsSymbol(key.agent) || !turnover.KeepsSymbol(key.model) {
			delete(d.recentSizes, key)
		}
	}
}

func (d lossDetector) cross(turnover *model.Turnover) {
	for key := range d {
		if !turnover.KeepsSymbol(key.within) || !turnover.KeepsSymbol(key.agent) {
			delete(d, key)
		}
	}
}

func (d streakDetector) cross(turnover *model.Turnover) {
	for key := range d {
		if !turnover.KeepsSymbol(key.trace) || !turnover.KeepsSymbol(key.agent) || !turnover.KeepsSymbol(key.model) {
			delete(d, key)
		}
	}
}
