package live

import (
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/stats"
)

// Pick says which run a Board is about. The zero Pick is whichever had the last call.
type Pick struct {
	Run   record.Symbol
	Every bool
}

// Request says what a Board should hold.
type Request struct {
	Pick   Pick
	Filter *query.Filter // may be nil
	Points int           // of the Pace
	Runs   bool          // list the runs
}

// Board is all that the Live view shows of one snapshot.
type Board struct {
	Request  Request
	Snapshot *model.Snapshot

	// Run is the one that was picked. With Every, it sums them all and has no ID.
	Run Run
	// Agents groups its calls by agent, or by model if none names one.
	Agents *stats.Stats
	// NoUsage counts its calls that record no tokens.
	NoUsage int
	Runs    []Run // newest first

	// Calls are the latest finished calls and failed spans, oldest first, and then the
	// calls that are running. They and the Pace are of every run, unless one was picked.
	Calls []model.Span
	Pace  Pace
}

// NewBoard works out the board for a report. It fails only when ctx ends.
func NewBoard(ctx context.Context, report Report, request Request, recall *query.Recall) (*Board, error) {
	b := &Board{Request: request, Snapshot: report.Snapshot}
	listed := query.All(b.Snapshot)
	if request.Pick.Run != 0 {
		listed = b.gather(request.Pick.Run)
	}
	listed, err := recall.Where(ctx, listed, request.Filter)
	if err != nil {
		return nil, err
	}
	if request.Pick.Run == 0 && request.Filter == nil {
		b.Calls = stillListed(report)
	} else {
		b.Calls = latestOf(listed)
	}
	var lastAt int64
	for _, span := range b.Calls {
		lastAt = max(lastAt, LandedAt(span))
	}
	b.Pace = measurePace(listed, lastAt, request.Points)
	b.Calls = append(b.Calls, running(listed, lastAt)...)
	if request.Runs {
		b.Runs = runsOf(b.Snapshot)
	}
	return b, b.sumRun(ctx, listed)
}

// gather sums the traces of a run, or of all with no id, and selects them.
func (b *Board) gather(id record.Symbol) *query.Selection {
	b.Run = Run{ID: id}
	var traces []model.Trace
	for trace := range b.Snapshot.Traces() {
		if id == 0 || RunOf(trace) == id {
			b.Run.add(trace)
			traces = append(traces, trace)
		}
	}
	return query.Only(b.Snapshot, traces...)
}

func (b *Board) sumRun(ctx context.Context, run *query.Selection) (err error) {
	switch pick := b.Request.Pick; {
	case pick.Every:
		b.gather(0)
	case pick.Run == 0 && len(b.Calls) > 0:
		if run, err = b.gather(RunOf(b.Calls[len(b.Calls)-1].Trace())).Where(ctx, b.Request.Filter, run); err != nil {
			return err
		}
	case pick.Run == 0:
		run = query.Only(b.Snapshot)
	}
	key := "model"
	for matches := range run.Matches() {
		for span := range matches.Spans() {
			if span.IsCall() && span.Scope().Agent != 0 {
				key = "agent"
			}
			if analysis.LacksUsage(span) {
				b.NoUsage++
			}
		}
	}
	by, err := stats.ParseGrouping(key, time.Local)
	if err != nil {
		return err
	}
	if b.Agents, err = stats.Summarise(ctx, run, by, stats.Assumptions{}); err == nil {
		b.Agents.Groups = slices.DeleteFunc(b.Agents.Groups, func(g *stats.Group) bool { return g.Calls == 0 })
	}
	return err
}

// stillListed finds the lines that have landed as they stand now, each call once.
func stillListed(report Report) []model.Span {
	seen := map[model.Handle]bool{}
	return slices.DeleteFunc(report.Snapshot.LocateAll(report.Landed), func(span model.Span) bool {
		again := seen[span.Handle()]
		seen[span.Handle()] = true
		return again || !Listed(span)
	})
}

func latestOf(selection *query.Selection) []model.Span {
	kept := latest{limit: FeedLength}
	for matches := range selection.Matches() {
		for span := range matches.Spans() {
			if Listed(span) {
				kept.add(Change{Span: span})
			}
		}
	}
	return kept.spans()
}

// A call that began long before the last one ended was left behind by a crash.
const (
	runningShown = 20
	abandonedAt  = 10 * time.Minute
)

func running(selection *query.Selection, lastAt int64) []model.Span {
	kept, since := latest{limit: runningShown}, lastAt-int64(abandonedAt)
	for matches := range selection.Matches() {
		if trace := matches.Trace(); !trace.Running() || trace.End() < since {
			continue
		}
		for span := range matches.Spans() {
			if span.IsCall() && !Listed(span) && span.Start() >= since {
				kept.add(Change{Span: span})
			}
		}
	}
	return kept.spans()
}
