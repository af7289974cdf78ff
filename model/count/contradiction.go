package count

import (
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: records that contradict each other are not copies, whatever their ids.
//
// A program that numbers its requests from 1 gives the same trace and span ids in each of its
// runs, and one that names a span after its step gives them to a retry too:
//
//	{"trace_id": "t", "span_id": "answer", "start": 1790000000, "end": 1790000001, "output_tokens": 500}
//	{"trace_id": "t", "span_id": "answer", "start": 1790000005, "end": 1790000006, "output_tokens": 800}
//
// These are two calls. What one span can say at different stages is no contradiction: its start
// and then its end, more output as a reply is streamed, or a sum that grows.

// contradicts reports whether two records with one trace and id are different spans.
func contradicts(a, b *record.Record, symbols *record.Symbols) bool {
	const noSpanOfItsOwn = record.Attachment | record.Synthetic | record.CoversChildren
	if (a.Flags | b.Flags).Has(noSpanOfItsOwn) {
		return false
	}
	first := OnClock(a.Start, a.End, a.Flags)
	second := OnClock(b.Start, b.End, b.Flags)
	switch {
	case knownToDiffer(a.Call, b.Call):
		return isAnswered(a) && isAnswered(b) || startsContradict(first, second)
	case isSameMoment(first.Start, second.Start):
		return inputsDiffer(a, b) && knownToDiffer(a.Model, b.Model) && !isSameModel(a.Model, b.Model, symbols)
	case startsContradict(first, second):
		return true
	case a.Call != 0 && a.Call == b.Call && mayOverlap(first, second, clockTolerance):
		return false // a stream may revise its counts
	}
	return answersDiffer(a, b) || isAnswered(a) && isAnswered(b) && !mayOverlap(first, second, 0)
}

// startsContradict reports whether two records began at times that one span cannot have. The
// line of a span's end may imply a start that is a little off that in the line of its start.
func startsContradict(a, b Interval) bool {
	if a.Start == 0 || b.Start == 0 || isSameMoment(a.Start, b.Start) {
		return false
	}
	if a.Start > b.Start {
		return startsContradict(b, a)
	}
	return b.Start-a.Start > clockTolerance || a.End != 0 && a.End <= b.Start
}

// isSameMoment reports whether two times are known, and differ only by the rounding of one.
func isSameMoment(a, b int64) bool {
	const second = int64(time.Second)
	precision := int64(time.Millisecond)
	if (a%second == 0) != (b%second == 0) {
		precision = second
	}
	return a != 0 && b != 0 && max(a-b, b-a) < precision
}

func isAnswered(r *record.Record) bool { return r.Usage.Input != 0 && !r.Flags.Has(record.Running) }

// inputsDiffer leaves aside an estimate of the input, which is made before there is any output.
func inputsDiffer(a, b *record.Record) bool {
	isEstimate := (a.Usage.Output == 0) != (b.Usage.Output == 0)
	return isAnswered(a) && isAnswered(b) && !isEstimate && !sumOf(&a.Usage).inputAgreesWith(sumOf(&b.Usage))
}

// answersDiffer goes by the counts, if both records are of finished calls and not of sums.
func answersDiffer(a, b *record.Record) bool {
	if inputsDiffer(a, b) {
		return Span{Labels: &a.Labels}.saysItIsACall() && Span{Labels: &b.Labels}.saysItIsACall()
	}
	bothFinished := a.Finish != record.FinishNone && b.Finish != record.FinishNone
	return bothFinished && !sumOf(&a.Usage).outputAgreesWith(sumOf(&b.Usage))
}

var assumedUpdate = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage,
	Text:    "{span has|spans have} records with different counts, of which the largest is taken; give each call an id of its own",
}

// DoubtUpdate puts a doubt on next, if nothing shows whether it updates the sum in stored or
// is another call.
func DoubtUpdate(stored, next *record.Record, symbols *record.Symbols) {
	isOneSpan := isSameMoment(stored.Start, next.Start) || stored.Call != 0 && stored.Call == next.Call
	isLog := (stored.Flags | next.Flags).Has(record.Attachment | record.LoggedCall)
	if inputsDiffer(stored, next) && !isOneSpan && !isLog {
		next.AddDoubt(symbols, assumedUpdate)
	}
}
