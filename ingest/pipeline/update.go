package pipeline

import (
	"github.com/tracewalk/tracewalk/model"
)

// Update is the state of a reading. Its slices are never changed.
type Update struct {
	Snapshot *model.Snapshot
	// Read and Size measure the first reading, in bytes. Size is 0 while unknown.
	Read, Size int64
	// Loaded says that every source has caught up, so that what follows is new.
	Loaded bool
	// History is what there was when Loaded was set, since Snapshot may already have more.
	// It is set only when following, in the first Loaded update that is taken, and not if
	// the reading was stopped before the sources caught up.
	History *model.Snapshot
	// Turnover is set once, when a session that follows has dropped its oldest spans. It comes
	// after History, and Snapshot is of the new store.
	Turnover *model.Turnover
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

	// NoTraces says why there are no traces, once Loaded. More input may yet cure it.
	NoTraces error
	// MayGetTraces says that an input may well get traces: it was waited for, or was empty,
	// or held only a header or half of a record. It stays set, so that the moment
	// between an input's arrival and its first record does not look like a dead end.
	MayGetTraces bool
	// Err is what ended the reading early.
	Err error

	// FilesWithOwnTraces counts the files whose spans name no trace, and so got one named after the file.
	FilesWithOwnTraces int

	blocks *blockStore // for Replay
}
