// Package rule checks what must hold of a run.
package rule

import "github.com/tracewalk/tracewalk/model/query"

// These are about to move here from model/query.
type (
	Rule    = query.Rule
	Result  = query.Result
	Culprit = query.Culprit
	Outcome = query.Outcome
	Watcher = query.Watcher
)

// These are about to move here from model/query.
const (
	Holds      = query.Holds
	Broken     = query.Broken
	Unmeasured = query.Unmeasured
)

// These are about to move here from model/query.
var (
	Parse        = query.ParseRule
	WorstOutcome = query.WorstOutcome
	NewWatcher   = query.NewWatcher
)
