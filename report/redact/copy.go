package redact

import (
	"fmt"
	"io"

	"github.com/tracewalk/tracewalk/internal/ordered"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/text"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Copy is a redacted copy of some spans, with the ancestors that hold them together.
type Copy struct {
	Selection *query.Selection
	Privacy   privacy.Policy
	// Lines is set if the input is flat JSON lines, which then keep their shape.
	Lines *Lines
}

// Write writes the copy to w, on every core and in the order of the input.
func (c Copy) Write(w io.Writer) error { return c.write(w, nil) }

// Fates returns what Write would do to each field.
func (c Copy) Fates() (Tally, error) {
	tally := Tally{}
	return tally, c.write(io.Discard, tally)
}

// WriteFates lists what Write would do to each field.
func (c Copy) WriteFates(out report.Output) error {
	tally, err := c.Fates()
	if err != nil {
		return err
	}
	table := document.Table{Columns: []document.Column{{Title: "FIELD", Shrinks: true}, {Title: "FATE"}, {Title: "VALUES", Right: true}}}
	for _, outcome := range tally.Sorted() {
		tone := termtext.Plain
		if outcome.Fate == Dropped {
			tone = termtext.Muted
		}
		table.Add(tone, outcome.Field, outcome.Fate.String(), wording.Count(tally[outcome]))
	}
	return text.Write(out.Writer, out.Style, table)
}

// part encodes one of the pieces of a copy. Its bytes last until it is called again.
type part func(number int) ([]byte, error)

func (c Copy) write(w io.Writer, tally Tally) error {
	plan := c.planSpans
	if c.Lines != nil {
		plan = c.planLines
	}
	count, newPart := plan()
	var tallies []Tally
	err := ordered.Write(w, count, func() ordered.PartWriter {
		policy := newPolicy(c.Privacy)
		if tally != nil {
			policy.tally = Tally{}
			tallies = append(tallies, policy.tally)
		}
		return newPart(policy).write
	})
	for _, counts := range tallies {
		for outcome, n := range counts {
			tally[outcome] += n
		}
	}
	return err
}

func (p part) write(number int, w io.Writer) error {
	bytes, err := p(number)
	if err != nil {
		return fmt.Errorf("the copy is incomplete: %w", err)
	}
	_, err = w.Write(bytes)
	return err
}
