// Package model holds spans and traces. A Store keeps the records that readers
// hand it; each Snapshot derives the rest from them: the tree, which spans are
// model calls, prices and totals.
//
// One goroutine writes a Store. A Snapshot never changes, and any goroutine may
// read it.
package model
