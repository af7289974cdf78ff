// Package stats groups spans and totals them.
package stats

import "github.com/tracewalk/tracewalk/model/query"

// These are about to move here from model/query.
type (
	Assumptions = query.Assumptions
	Bin         = query.Bin
	Charts      = query.Charts
	Frame       = query.Frame
	Group       = query.Group
	Grouping    = query.Grouping
	Latency     = query.Latency
	Measure     = query.Measure
	Order       = query.Order
	Period      = query.Period
	Size        = query.Size
	Stats       = query.Stats
)

// These are about to move here from model/query.
const (
	ByCost   = query.ByCost
	ByTokens = query.ByTokens
	BySpans  = query.BySpans
)

// These are about to move here from model/query.
var (
	Chart           = query.Chart
	DefaultGrouping = query.DefaultGrouping
	ParseGrouping   = query.ParseGrouping
	Orders          = query.Orders
	Summarise       = query.Summarise
)
