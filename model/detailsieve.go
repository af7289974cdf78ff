package model

import "github.com/tracewalk/tracewalk/model/record"

// blockSieve remembers which blocks of the input pass a test of their bytes.
type blockSieve struct {
	test   func(raw string) bool // nil if all pass
	passed map[uint32]bool
}

// rulesOut reports whether none of a span's records lies in a block that passes.
func (b *blockSieve) rulesOut(r *DetailReader, span Span) bool {
	tester, canTest := r.content.(record.BlockTester)
	if b.test == nil || !canTest {
		return false
	}
	r.findRecords(span, withCopies)
	// A raw response that was streamed has its words split among its records. Unlike a
	// coding agent's call, which also has several, its trace names no service.
	if len(r.links) > 1 && span.Kind().IsCall() && span.Trace().Root().Labels().Service == 0 {
		return false
	}
	for _, link := range r.links {
		passes, known := b.passed[link.block]
		if !known {
			passes = tester.Passes(link.block, b.test)
			b.passed[link.block] = passes
		}
		if passes {
			return false
		}
	}
	return true
}
