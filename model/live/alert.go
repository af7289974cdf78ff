package live

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/rule"
)

// AlertKind is what an Alert is about.
type AlertKind uint8

// The kinds of alert.
const (
	// Loop is a tool that is called Count times with the same input.
	Loop AlertKind = iota
	// Streak is Count calls in a row with the same token counts, where no tools are recorded.
	Streak
	// CallSpike is a call of Count tokens, where its agent's largest recent call had Usual.
	CallSpike
	// RateSpike is a minute of Count uncached tokens, where the busiest recent minute had Usual.
	RateSpike
	// CacheLosses is Count calls in a row that lost the prompt cache.
	CacheLosses
	// Breach is a broken rule, or one that has had nothing to measure.
	Breach
)

// Alert is something in new data that needs a look now.
type Alert struct {
	Kind         AlertKind
	Span         model.Span // not set for a Breach
	Count, Usual int64
	Result       *rule.Result   // set only for a Breach
	Loss         *contexts.Loss // the latest of the CacheLosses
}

// mostCallers bounds what a detector remembers where every agent or run has a new name.
// Past it, the detector starts afresh.
const mostCallers = 10_000
