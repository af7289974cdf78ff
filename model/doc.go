// Package model holds spans and traces. A Store keeps the records that readers hand it.
// Each Snapshot derives the rest from them: the trees, which spans are model calls, their
// prices and the totals. The decisions are in package count; this package gathers what each
// rule needs and keeps its answer.
//
// One goroutine writes a Store. A Snapshot never changes, and any goroutine may read it.
//
// The files, in the order that a record passes through them:
//
//   - Storing: store.go, with entry.go, measures.go and origins.go for a record's stored
//     form and storedtrace.go for its trace. copies.go deals with an id that is taken.
//     lookup.go, move.go and withdraw.go find records, move them and take them out.
//     size.go and turnover*.go keep an endless reading within memory.
//   - Taking a snapshot: publish.go lists the passes. The join*.go files relate records
//     with different ids, the link*.go files give a trace its shape, and the derive*.go files
//     work out what follows from that shape. The result is a tree (tree.go).
//   - Reading: snapshot.go, trace.go and span*.go; totals.go and pricing.go for sums and
//     prices; find.go and locate.go to get from an id or a handle to a span;
//     detailreader.go for attributes and events; doubts.go and score.go for doubts and scores.
//   - Passing on: masked.go hides private texts. restate.go turns spans into the records of
//     a copy, and asstored.go into those of an archive.
package model
