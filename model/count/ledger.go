package count

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// A ledger is a token CSV, with a row for each call. When it is opened beside traces of the
// same work, each row must be matched with the span that spent it, or the call would count
// twice. This file has the pairing that the rules in ledgerrun.go and ledgerloose.go share.

// Candidate is a row, or a span that a row could belong to.
type Candidate struct {
	End                        int64
	Handle                     Handle
	Input, Output              uint32
	Agent, Model, RequestModel record.Symbol
	IsCall                     bool // of a span: it is counted as a model call
	NamesRun                   bool
	// Match is the answer: the span of a row or the row of a span, or zero for none.
	Match Handle
}

// rowRule is one kind of evidence that a row belongs to a span.
type rowRule struct {
	// group returns a key that a row and its span must share.
	group func(*Candidate) uint64
	fits  func(row, span *Candidate) bool
}

func byCounts(c *Candidate) uint64 { return uint64(c.Input)<<32 | uint64(c.Output) }

// byTime puts all in one group, within which only their order in time counts.
func byTime(*Candidate) uint64 { return 0 }

func endsTogether(row, span *Candidate) bool {
	if row.End == 0 || span.End == 0 {
		return false
	}
	return max(row.End-span.End, span.End-row.End) <= clockTolerance
}

// maxSpansTried is how many spans are tried for one row, which keeps a huge run linear.
const maxSpansTried = 256

// pair gives each unmatched row, in order of time, the first unmatched span of its group that fits.
func (rule rowRule) pair(rows, spans []Candidate) {
	queue := rule.unmatched(spans)
	for _, row := range rule.unmatched(rows) {
		for len(queue) > 0 && rule.isPast(queue, row) {
			queue = queue[1:]
		}
		for _, span := range queue[:min(len(queue), maxSpansTried)] {
			if rule.group(span) != rule.group(row) {
				break
			}
			if span.Match == 0 && rule.fits(row, span) {
				row.Match = span.Handle
				span.Match = row.Handle
				break
			}
		}
	}
}

// unmatched lists the candidates that have no match yet, by group and then by time.
func (rule rowRule) unmatched(candidates []Candidate) []*Candidate {
	var list []*Candidate
	for i := range candidates {
		if candidates[i].Match == 0 {
			list = append(list, &candidates[i])
		}
	}
	slices.SortFunc(list, func(a, b *Candidate) int {
		return cmp.Or(cmp.Compare(rule.group(a), rule.group(b)), cmp.Compare(a.End, b.End), cmp.Compare(a.Handle, b.Handle))
	})
	return list
}

// isPast reports whether the first span of the queue need not be tried for this row or any later one.
func (rule rowRule) isPast(queue []*Candidate, row *Candidate) bool {
	if queue[0].Match != 0 || rule.group(queue[0]) < rule.group(row) {
		return true
	}
	if len(queue) <= maxSpansTried {
		return false
	}
	// Spans that no row fits would in the end fill all the tries. They make way once the
	// rows have passed half of them.
	middle := queue[maxSpansTried/2]
	endedLongBefore := middle.End != 0 && middle.End < row.End-clockTolerance
	return rule.group(middle) == rule.group(row) && (middle.Match != 0 || endedLongBefore)
}
