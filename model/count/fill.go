package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a second report of a span adds what the first lacks, and overrides nothing.
//
// An OpenTelemetry span may leave its counts to a log event, and an application's own log
// may leave them to a token CSV. A count is taken only if it fits inside those that the span
// has, since producers differ on whether input includes the cache and output the reasoning.

// Fill takes what r lacks from other, which is a copy of r or another report of its call.
func Fill(r, other *record.Record) {
	fillTimes(r, other)
	fillLabels(&r.Labels, &other.Labels)
	fillUsage(&r.Usage, &other.Usage)
	r.Flags |= other.Flags & record.NoCacheRead
	r.FillFrom(&other.Scope)
	r.Measures.Fill(&other.Measures)
	fillZero(&r.Parent, other.Parent)
	fillZero(&r.Cost, other.Cost)
	fillZero(&r.Call, other.Call)
}

func fillTimes(r, other *record.Record) {
	// The time of a log is when the line was written, not when its span ran.
	if r.Start != 0 || other.Flags.Has(record.Attachment) {
		return
	}
	if r.End == 0 {
		r.Start = other.Start
		r.End = other.End
		r.Flags |= other.Flags & record.DurationOnly
		return
	}
	// A step that was logged with only its end took as long as its row says.
	isStepWithEnd := !r.Flags.Has(record.DurationOnly | record.LedgerRow)
	isTimedRow := other.Flags.Has(record.LedgerRow) && Interval{other.Start, other.End}.isComplete()
	if isStepWithEnd && isTimedRow {
		r.Start = r.End - (other.End - other.Start)
	}
}

// fillLabels leaves the flags as they are.
func fillLabels(labels, other *record.Labels) {
	fillZero(&labels.Name, other.Name)
	fillZero(&labels.Title, other.Title)
	fillZero(&labels.Model, other.Model)
	fillZero(&labels.RequestModel, other.RequestModel)
	fillZero(&labels.Provider, other.Provider)
	fillZero(&labels.Address, other.Address)
	fillZero(&labels.Tool, other.Tool)
	fillZero(&labels.Service, other.Service)
	fillZero(&labels.ErrorType, other.ErrorType)
	fillZero(&labels.Doubts, other.Doubts)
	fillZero(&labels.Kind, other.Kind)
	fillFinish(labels, other)
}

func fillFinish(labels, other *record.Labels) {
	if labels.Finish == record.FinishNone {
		labels.Finish = other.Finish
		labels.FinishWord = other.FinishWord
	}
}

func fillUsage(usage, other *record.Usage) {
	fillZero(&usage.Input, other.Input)
	leftOutReasoning := usage.Reasoning == 0 && usage.Output+other.Reasoning == other.Output
	if usage.Output == 0 || leftOutReasoning {
		usage.Output = other.Output
	}
	if other.CacheRead+usage.CacheWrite <= usage.Input {
		fillZero(&usage.CacheRead, other.CacheRead)
	}
	if other.CacheWrite+usage.CacheRead <= usage.Input {
		fillZero(&usage.CacheWrite, other.CacheWrite)
	}
	if other.CacheWriteHour <= usage.CacheWrite {
		fillZero(&usage.CacheWriteHour, other.CacheWriteHour)
	}
	if other.Reasoning <= usage.Output {
		fillZero(&usage.Reasoning, other.Reasoning)
	}
}

// fillZero sets a value that is still zero.
func fillZero[T ~uint8 | ~uint32 | ~uint64 | ~float64](value *T, other T) {
	if *value == 0 {
		*value = other
	}
}
