// Package rule checks what must hold of a run, such as "p95(duration) < 2s over 5m
// where is:call".
//
// A rule takes a sample from each span or trace that it covers, combines the samples
// into one number, and compares that with its limit. With a window, it does so for
// every stretch of that length. Rule.Check judges one selection; a Watcher judges a
// store as it grows.
//
//	rule.go, parse.go     a rule, and how it is read
//	sample.go, rate.go    what a rule measures
//	tally.go              combines samples
//	window.go             slides a window over samples, and finds the worst one
//	check.go, culprit.go  the result of a rule, and the traces that broke it
//	watch.go              finds the samples that changed between snapshots
//	track.go              decides which breaches are new; trackwindow.go does so for windows
//	turnover.go, merge.go keep what dropped spans measured, in a few samples
//	doubts.go, budget.go  the doubts that bear on a rule; whether a program may make another call
package rule
