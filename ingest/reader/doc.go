// Package reader is the contract between a format and the pipeline that runs it. Reading
// has three steps:
//
//  1. A Syntax cuts bytes into blocks of whole records (syntax.go).
//  2. Blocks are decoded in parallel and without state. The Decode function of a Format
//     (format.go) makes a Draft of each span with a Builder, and a Batch collects them.
//  3. If the format needs state, its Reducer sees the drafts in file order, and turns
//     them into records for the store (reducer.go).
//
// A load keeps only what fits in a record.Record. The other attributes, the events and
// the content are a span's details: its block is decoded again for them when someone
// opens the span. So a decoder must make the same drafts in the same order every time.
//
// To write a format, read builder.go, which has the ways to give a Builder a value, and
// then details.go and events.go as needed. The other files carry them out: keys.go looks
// keys up, unwrap.go opens values that hold others, assign.go stores a value in the field
// that its meaning names, and done.go derives the rest. Parsing of numbers and times is
// in package scalar, and what is particular to one vendor is in package producer.
package reader
