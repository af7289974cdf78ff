// Package query selects spans. A Filter, parsed from text such as "agent:critic
// cost>0.01", narrows one Selection to another. The packages stats and rule build on
// the same selections, keys and syntax.
//
// From text to a filter:
//
//	scanner.go, syntaxerror.go   tokens, and errors that point at one
//	filterparse.go               splits a filter into clauses
//	compile.go                   turns each clause into a term, by its key
//
// The kinds of key:
//
//	label.go, matcher.go         texts that the store has, such as the model
//	metric.go, unit.go           numbers that the store has, such as the cost
//	measure.go                   the labels and metrics made from field.Measure
//	state.go, period.go          is:error and the like; at:, since: and until:
//	attribute.go                 any other key, which is read from the input again
//	score.go                     score.NAME
//	custommetric.go, summary.go  scores and attributes as numbers that rules and stats measure
//	word.go                      a bare word or phrase, which is searched for
//
// From a filter to spans:
//
//	numbering.go                 gives each span a number, and walks them in parallel
//	where.go                     applies a filter: first to the store, then to the input
//	selection.go, matches.go     the result, as a whole and for one trace
//	column.go                    each selected span's value for a key
package query
