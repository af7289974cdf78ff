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

	origin int64 // the number of the first step, counted from 1970
	steps  []Spending
}

// Spending is what some calls spent.
type Spending struct{ Tokens, Dollars float64 }

// measurePace covers as much of a selection's time as fits in points steps of at
// most a minute, up to last.
func measurePace(selection *query.Selection, last int64, points int) Pace {
	if last == 0 || points <= 0 {
		return Pace{}
	}
	from := last - int64(points+1)*int64(time.Minute)
	first := last
	for matches := range selection.Matches() {
		if trace := matches.Trace(); trace.End() >= from && trace.Totals().Calls > 0 {
			first = min(first, trace.Start())
		}
	}
	p := Pace{Step: time.Minute, Last: last}
	for _, seconds := range []time.Duration{30, 20, 15, 10, 5, 2, 1} {
		if int64(points)*int64(seconds*time.Second) > last-first {
			p.Step = seconds * time.Second
		}
	}
	p.steps = make([]Spending, points+p.stepsPerMinute())
	p.origin = p.stepOf(last) - int64(len(p.steps)) + 1
	for matches := range selection.Matches() {
		switch trace := matches.Trace(); {
		case p.stepOf(trace.End()) < p.origin:
		case p.stepOf(trace.Start()) == p.stepOf(trace.End()) && !selection.Filtered():
			p.add(trace.End(), trace.Totals())
		default:
			for span := range matches.Spans() {
				p.add(LandedAt(span), span.Own())
			}
		}
	}
	return p
}

func (p *Pace) add(at int64, totals model.Totals) {
	if i := p.stepOf(at) - p.origin; i >= 0 && i < int64(len(p.steps)) {
		p.steps[i].Tokens += float64(totals.Tokens())
		p.steps[i].Dollars += totals.Cost
		p.Unpriced = p.Unpriced || totals.Unpriced > 0
	}
}

func (p *Pace) stepOf(at int64) int64 { return at / int64(p.Step) }

func (p *Pace) stepsPerMinute() int { return int(time.Minute / p.Step) }

// PerMinute returns what was spent in the minute up to each of the points steps that
// end at until, and when the first of those began.
func (p *Pace) PerMinute(until int64, points int) (rates []Spending, from int64) {
	rates = make([]Spending, points)
	first := p.stepOf(until) - int64(points) + 1
	for i := range rates {
		end := first + int64(i) - p.origin + 1
		for j := max(end-int64(p.stepsPerMinute()), 0); j < min(end, int64(len(p.steps))); j++ {
			rates[i].Tokens += p.steps[j].Tokens
			rates[i].Dollars += p.steps[j].Dollars
		}
	}
	return rates, first * int64(p.Step)
}
