package live

import (
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Pace is how fast tokens and dollars were spent, up to the latest call.
type Pace struct {
	Step time.Duration
	Last int64 // when the latest call landed, or 0 if none has a time
	// Unpriced says that some of the dollars are missing.
	Unpriced bool

	firstStep int64 // the number of the first step, counted from 1970
	steps     []Spending
}

// Spending is what some calls spent.
type Spending struct{ Tokens, Dollars float64 }

// measurePace sums what a selection spent in each of points steps up to last, and in
// the minute before those, which PerMinute needs.
func measurePace(selection *query.Selection, last int64, points int) Pace {
	if last == 0 || points <= 0 {
		return Pace{}
	}
	p := Pace{Step: chooseStep(selection, last, points), Last: last}
	p.steps = make([]Spending, points+p.stepsPerMinute())
	p.firstStep = p.stepOf(last) - int64(len(p.steps)) + 1
	for matches := range selection.Matches() {
		trace := matches.Trace()
		endStep := p.stepOf(trace.End())
		if endStep < p.firstStep {
			continue
		}
		if p.stepOf(trace.Start()) == endStep && !selection.Filtered() {
			p.add(trace.End(), trace.Totals())
			continue
		}
		for span := range matches.Spans() {
			p.add(LandedAt(span), span.Own())
		}
	}
	return p
}

// chooseStep returns the shortest step of which points cover the recent calls. It
// divides a minute, and is a whole minute if no shorter one will do.
func chooseStep(selection *query.Selection, last int64, points int) time.Duration {
	earliestShown := last - int64(points+1)*int64(time.Minute)
	first := last
	for matches := range selection.Matches() {
		if trace := matches.Trace(); trace.End() >= earliestShown && trace.Totals().Calls > 0 {
			first = min(first, trace.Start())
		}
	}
	for _, seconds := range []time.Duration{1, 2, 5, 10, 15, 20, 30} {
		if step := seconds * time.Second; int64(points)*int64(step) > last-first {
			return step
		}
	}
	return time.Minute
}

func (p *Pace) add(at int64, totals model.Totals) {
	if i := p.stepOf(at) - p.firstStep; i >= 0 && i < int64(len(p.steps)) {
		p.steps[i].Tokens += float64(totals.Tokens())
		p.steps[i].Dollars += totals.Cost
		p.Unpriced = p.Unpriced || totals.Unpriced > 0
	}
}

func (p *Pace) stepOf(at int64) int64 { return at / int64(p.Step) }

func (p *Pace) stepsPerMinute() int { return int(time.Minute / p.Step) }

// PerMinute returns a rate for each of the last points steps up to until: what was spent
// in the minute that ends with that step. From is when the first of the steps began.
func (p *Pace) PerMinute(until int64, points int) (rates []Spending, from int64) {
	rates = make([]Spending, points)
	first := p.stepOf(until) - int64(points) + 1
	for i := range rates {
		end := first + int64(i) - p.firstStep + 1
		start := end - int64(p.stepsPerMinute())
		for j := max(start, 0); j < min(end, int64(len(p.steps))); j++ {
			rates[i].Tokens += p.steps[j].Tokens
			rates[i].Dollars += p.steps[j].Dollars
		}
	}
	return rates, first * int64(p.Step)
}
