// Package redact writes copies of traces that are safe to pass on, and that read back
// with the same totals.
//
// A [Copy] is made of loaded spans, and a [Recording] of records as they arrive. Both
// are OTLP JSON lines, which an [Encoder] writes (encoder.go, ids.go, facts.go, values.go),
// except that a copy of flat JSON lines keeps their shape (lines.go, linewriter.go).
// Either way a redactor decides each value's [Fate].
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

// plan divides a copy into parts, for the cores to share.
type plan struct {
	parts      int
	newEncoder func(redactor) partEncoder // is called once for each core
}

// partEncoder encodes one part of a copy. Its bytes last until it is called again.
type partEncoder func(number int) ([]byte, error)

func (c Copy) plan() plan {
	if c.Lines != nil {
		return c.planLines()
	}
	return c.planSpans()
}

// write writes the copy, and adds to the tally unless that is nil.
func (c Copy) write(w io.Writer, tally Tally) error {
	plan := c.plan()
	var tallies []Tally // one for each core
	err := ordered.Write(w, plan.parts, func() ordered.PartWriter {
		r := newRedactor(c.Privacy)
		if tally != nil {
			r.tally = Tally{}
			tallies = append(tallies, r.tally)
		}
		return plan.newEncoder(r).write
	})
	for _, counts := range tallies {
		for outcome, n := range counts {
			tally[outcome] += n
		}
	}
	return err
}

func (encode partEncoder) write(number int, w io.Writer) error {
	bytes, err := encode(number)
	if err != nil {
		return fmt.Errorf("the copy is incomplete: %w", err)
	}
	_, err = w.Write(bytes)
	return err
}
