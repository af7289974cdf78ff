package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Check is what the check command prints.
type Check struct {
	Results []rule.Result
	Doubts  record.Doubts // all that there are, whether or not they bear on a rule
	Skipped int           // records that could not be read
}

// Add adds a result, with any doubt that only its rule has raised.
func (c *Check) Add(result rule.Result) {
	c.Results = append(c.Results, result)
	for _, doubt := range result.Doubts {
		if !slices.ContainsFunc(c.Doubts, func(known record.RaisedDoubt) bool { return known.Text == doubt.Text }) {
			c.Doubts.Add(doubt)
		}
	}
}

// Write writes the results in any form.
func (c Check) Write(out Output) error { return out.write(checkReport(c)) }

type checkReport Check

var outcomeBadges = [...]termtext.Badge{
	rule.Holds:      {Text: wording.SignHealthy + " holds", Tone: termtext.Good},
	rule.Doubted:    {Text: wording.SignDoubt + " doubted", Tone: termtext.Warning},
	rule.Broken:     {Text: wording.SignError + " broken", Tone: termtext.Error},
	rule.Unmeasured: {Text: "? unmeasured", Tone: termtext.Warning},
}

func (c checkReport) Compose(p *document.Page) {
	p.Add(c.checklist())
	addDoubts(p, c.Doubts)
}

func (c checkReport) checklist() document.Checklist {
	const worstTitle = "worst traces"
	list := document.Checklist{Titles: [...]string{"outcome", "rule", "measured", worstTitle}, Tally: c.tally()}
	for _, r := range c.Results {
		worst := document.Table{Columns: []document.Column{{Title: worstTitle}, {Right: true}, {Title: "span", Shrinks: true}}}
		for _, culprit := range r.Worst {
			worst.Add(termtext.Plain, culprit.Span.Trace().ID(), wording.CulpritValue(r, culprit), culprit.Span.Name())
		}
		list.Checks = append(list.Checks, document.Check{
			Outcome: outcomeBadges[r.Outcome], Subject: r.Rule.String(), Finding: wording.Measurement(r), Examples: worst,
		})
	}
	return list
}

// tally counts the outcomes: "3 rules: 2 held, 1 broken".
func (c checkReport) tally() string {
	counts := map[rule.Outcome]int{}
	for _, r := range c.Results {
		counts[r.Outcome]++
	}
	part := func(outcome rule.Outcome, words string) string {
		return wording.If(counts[outcome] > 0, wording.Count(counts[outcome])+" "+words)
	}
	return wording.Plural(len(c.Results), "rule") + ": " +
		termtext.JoinPresent(", ",
			part(rule.Holds, "held"), part(rule.Doubted, "in doubt (--allow-doubts accepts that)"),
			part(rule.Broken, "broken"), part(rule.Unmeasured, "could not be measured"))
}
