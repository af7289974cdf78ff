// Package stats puts selected spans into groups and totals them (Summarise), and
// measures their distributions for charts (Chart). It draws nothing.
//
//	grouping.go              the keys to group by
//	grouper.go               finds each span's group, on one goroutine
//	accumulator.go           adds spans to a group; measures.go adds their rarer measures
//	stats.go, group.go       the result: all groups, and one
//	numbers.go               each group's scores, and the numbers that were asked for
//	shown.go, sessions.go    which groups are worth a row; which session a group is
//	order.go, share.go       sorting the groups, and each one's part of the total
//	charts.go                the charts: histogram.go, series.go and sizes.go
//	assumptions.go           the user's figures for hosted prices and energy
package stats
