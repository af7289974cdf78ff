// Package live watches a store as it grows: which calls are new or have changed, what
// deserves an alert, and how the current run is going.
//
// A Monitor turns each snapshot into a Report of changes and alerts, and NewBoard turns
// a report into what the Live view shows. A call lands when it finishes, and from then
// on has a line in the feed.
//
//	monitor.go                     ties the parts below together
//	feed.go, lines.go              which lines are new, changed or withdrawn
//	latest.go                      keeps the newest of many changes
//	alert.go                       the kinds of alert
//	spikes.go, streaks.go          alerts on what calls spend
//	loops.go, cachelosses.go       alerts on repeated tools and lost caches
//	board.go, run.go, pace.go      the Live view's figures
//	turnover.go                    goes on when the store drops its oldest spans
package live
