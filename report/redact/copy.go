package redact

import (
	"cmp"
	"fmt"
	"io"
	"sync"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
)

// Copy is a redacted copy of some spans, with the ancestors that hold them together.
type Copy struct {
	Selection *query.Selection
	Privacy   report.Privacy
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
	table := report.Table{Columns: []report.Column{{Title: "FIELD", Shrinks: true}, {Title: "FATE"}, {Title: "VALUES", Right: true}}}
	for _, outcome := range tally.Sorted() {
		tone := report.Plain
		if outcome.Fate == Dropped {
			tone = report.Muted
		}
		table.AddToned(tone, outcome.Field, outcome.Fate.String(), report.Count(tally[outcome]))
	}
	return table.Write(out)
}

// part encodes one of the pieces of a copy. Its bytes last until it is called again.
type part func(number int) ([]byte, error)

func (c Copy) write(w io.Writer, tally Tally) error {
	plan := c.planSpans
	if c.Lines != nil {
		plan = c.planLines
	}
	count, newPart := plan()
	workers := min(model.Cores(), count)
	policies, parts := make([]policy, workers), make([]part, workers)
	for i := range workers {
		policies[i] = newPolicy(c.Privacy)
		if tally != nil {
			policies[i].tally = Tally{}
		}
		parts[i] = newPart(policies[i])
	}
	err := writeInTurn(w, count, parts)
	for _, p := range policies {
		for outcome, n := range p.tally {
			tally[outcome] += n
		}
	}
	return err
}

// writeInTurn has each worker encode every nth piece, and write it when its turn comes.
func writeInTurn(w io.Writer, count int, workers []part) (failure error) {
	turn, next := sync.NewCond(new(sync.Mutex)), 0
	model.Parallel(len(workers), func(worker int) {
		for number, failed := worker, false; number < count && !failed; number += len(workers) {
			bytes, err := workers[worker](number)
			if err != nil {
				err = fmt.Errorf("the copy is incomplete: %w", err)
			}
			turn.L.Lock()
			for next != number && failure == nil {
				turn.Wait()
			}
			if failure = cmp.Or(failure, err); failure == nil {
				_, failure = w.Write(bytes)
			}
			next, failed = number+1, failure != nil
			turn.L.Unlock()
			turn.Broadcast()
		}
	})
	return failure
}
