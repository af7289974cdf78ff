package pipeline

import (
	"fmt"

	"github.com/tracewalk/tracewalk/model"
)

// Update is the state of a reading. Its slices are never changed.
type Update struct {
	Snapshot *model.Snapshot
	// Read and Size measure the first reading, in bytes. Size is 0 while unknown.
	Read, Size int64
	// Loaded says that every source has caught up, so that what follows is new.
	Loaded bool
	// History is what there was at that moment, since Snapshot may already hold more.
	// When following, the first update taken that is Loaded has it, unless the reading was stopped first.
	History *model.Snapshot
	// Done says that every source has ended.
	Done bool
	// Formats names the formats seen so far.
	Formats []string
	// Status has a line for each source that has something to say, such as what it waits for.
	Status []string

	// Skipped counts the records that could not be read.
	Skipped int
	// Problems are the first of ProblemCount things that were wrong with the input.
	Problems     []Problem
	ProblemCount int

	// Nothing says why there are no traces, once Loaded. More input may yet cure it.
	Nothing error
	// Promising says that an input may well get traces: it was waited for, or was empty,
	// or held only a header or half of a record. It stays set, so that the moment
	// between an input's arrival and its first record does not look like a dead end.
	Promising bool
	// Err is what ended the reading early.
	Err error

	// OwnTraces counts the files whose spans name no trace, and so got one named after the file.
	OwnTraces int
	blocks    *blocks
}

// maxProblems is how many problems are kept.
const maxProblems = 1000

// Problem is something wrong with a record, or with a whole file if Line is 0.
type Problem struct {
	Path    string
	Line    int
	Cause   string
	Skipped bool // a record was left out
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Cause
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Cause)
}
