package view

import (
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// Env is what the app shares with its views. Only the UI thread may touch it, so
// background work takes copies of what it needs.
type Env struct {
	Status
	Theme         *theme.Theme
	Width, Height int // of the view
	Now           time.Time
	Grew          time.Time      // when data last came, after the first load
	Privacy       privacy.Policy // what shows without being asked for

	Filter *query.Filter  // nil selects everything; a new filter is a new pointer
	Trace  model.TraceKey // the trace that Traces has its cursor on, and Tree shows
	Marked model.TraceKey // the first of two traces to diff
	Open   View           // the view on screen

	// These hold what one view has worked out, so that the others need not repeat it.
	Recall   query.FilterCache
	Analysed *analysis.Analysis // of a chosen trace; may be nil

	revealed revealed
	requests []Request
	jobs     []Job
}

// Status is the state of the inputs. Each one replaces the one before.
type Status struct {
	Snapshot    *model.Snapshot // in an Env, never nil
	History     *model.Snapshot // what there was when Loaded was first set; all else is new
	Turnover    *model.Turnover // set in the one Status that follows a dropping of the oldest spans
	Read, Total int64           // bytes; Total is 0 when unknown
	Loaded      bool            // what was there at the start has been read
	Following   bool            // more may come
	LedgerOnly  bool            // nothing but token CSVs has been read
	Sources     []string        // a line from each source with something to say, such as what it waits for
	Nothing     error           // why there are no traces so far
	Listening   []string        // the receiver's addresses
	Doubts      record.Doubts   // all that bear on the snapshot
	Problems    []string        // the first skipped records, and other warnings: file, line and cause
}

// RenewKeys follows the Status's Turnover: each trace that the Env names gets its new key, and
// what was worked out for the old store is forgotten.
func (e *Env) RenewKeys() {
	e.Trace = e.Turnover.Key(e.Trace)
	e.Marked = e.Turnover.Key(e.Marked)
	e.revealed.renewKeys(e.Turnover)
	e.Recall = query.FilterCache{}
	e.Analysed = nil
}

// Watch is what the model needs to tell a running trace from one left unfinished.
// Nothing counts as running unless the inputs are being followed.
func (e *Env) Watch() model.Watch {
	if !e.Following {
		return model.Watch{}
	}
	return model.Watch{Now: e.Now, History: e.History, Grew: e.Grew}
}

// TraceOrOldest returns the trace with a key. If the key is zero or its trace is gone, it returns
// the oldest, and false if there is none.
func TraceOrOldest(snapshot *model.Snapshot, key model.TraceKey) (model.Trace, bool) {
	if trace, ok := snapshot.TraceByKey(key); ok && key != 0 {
		return trace, true
	}
	if snapshot.Len() == 0 {
		return model.Trace{}, false
	}
	return snapshot.ByTime()[0], true
}
