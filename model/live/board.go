package live

import (
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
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
func NewBoard(ctx context.Context, report Report, request Request, recall *query.FilterCache) (*Board, error) {
	b := &Board{Request: request, Snapshot: report.Snapshot}
	shown := query.All(b.Snapshot)
	if request.Pick.Run != 0 {
		b.Run, shown = selectRun(b.Snapshot, request.Pick.Run)
	}
	shown, err := recall.Where(ctx, shown, request.Filter)
	if err != nil {
		return nil, err
	}

	if request.Pick.Run == 0 && request.Filter == nil {
		b.Calls = landedSpans(report)
	} else {
		b.Calls = latestListed(shown)
	}
	var lastLanding int64
	for _, span := range b.Calls {
		lastLanding = max(lastLanding, LandedAt(span))
	}
	b.Calls = append(b.Calls, runningCalls(shown, lastLanding)...)
	b.Pace = measurePace(shown, lastLanding, request.Points)
	if request.Runs {
		b.Runs = runsOf(b.Snapshot)
	}

	ofRun, err := b.settleRun(ctx, shown)
	if err != nil {
		return nil, err
	}
	return b, b.summariseAgents(ctx, ofRun)
}

// settleRun sets Run if no single run was picked, and returns those of the shown spans
// that are in Run.
func (b *Board) settleRun(ctx context.Context, shown *query.Selection) (*query.Selection, error) {
	switch pick := b.Request.Pick; {
	case pick.Every:
		b.Run, _ = selectRun(b.Snapshot, everyRun)
		return shown, nil
	case pick.Run != 0:
		return shown, nil
	case len(b.Calls) == 0:
		return query.Only(b.Snapshot), nil
	}
	lastCall := b.Calls[len(b.Calls)-1]
	run, spans := selectRun(b.Snapshot, RunOf(lastCall.Trace()))
	b.Run = run
	return spans.Where(ctx, b.Request.Filter, shown)
}

// summariseAgents sets Agents and NoUsage.
func (b *Board) summariseAgents(ctx context.Context, ofRun *query.Selection) error {
	key := "model"
	for matches := range ofRun.Matches() {
		for span := range matches.Spans() {
			if span.IsCall() && span.Scope().Agent != 0 {
				key = "agent"
			}
			if span.LacksUsage() {
				b.NoUsage++
			}
		}
	}
	by, err := stats.ParseGrouping(key, time.Local)
	if err != nil {
		return err
	}
	b.Agents, err = stats.Summarise(ctx, ofRun, by, stats.Assumptions{})
	if err != nil {
		return err
	}
	b.Agents.Groups = slices.DeleteFunc(b.Agents.Groups, func(g *stats.Group) bool { return g.Calls == 0 })
	return nil
}

// landedSpans returns the spans that the report's landed lines stand for now, each once.
func landedSpans(report Report) []model.Span {
	seen := map[model.Handle]bool{}
	return slices.DeleteFunc(report.Snapshot.LocateAll(report.Landed), func(span model.Span) bool {
		isDuplicate := seen[span.Handle()]
		seen[span.Handle()] = true
		return isDuplicate || !Listed(span)
	})
}

// latestListed returns the newest selected spans that are Listed, oldest first.
func latestListed(selection *query.Selection) []model.Span {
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

const (
	mostRunningCalls = 20
	// A call that began more than abandonedAfter before the last one landed was probably
	// left behind by a crash.
	abandonedAfter = 10 * time.Minute
)

// runningCalls returns the newest selected calls that are still under way, oldest first.
func runningCalls(selection *query.Selection, lastLanding int64) []model.Span {
	kept := latest{limit: mostRunningCalls}
	since := lastLanding - int64(abandonedAfter)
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
