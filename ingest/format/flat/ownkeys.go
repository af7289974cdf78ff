package flat

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A program may log calls under a key of its own, as a list or as one object:
//
//	{"request_id": "r", "attempts": [{"model": "gpt-4o", "input_tokens": 100}]}
//	{"request_id": "r", "judge": {"model": "gpt-4o", "input_tokens": 100}}
//
// They are read where they add up to the record's counts, or where nothing else in the record
// could be counting them. Otherwise they may as well be estimates, or the same calls grouped in
// another way, and raise a doubt.

// mayHoldCalls reports whether a member is a list of objects, or an object with a model and
// counts that were not read, under a key that has no meaning.
func mayHoldCalls(b *reader.Batch, s *reader.Builder, member reader.Member) bool {
	key := member.Key
	list := member.Value.GetArray()
	isList := len(list) > 0 && list[0].GetObject() != nil
	if !isList && !s.HasUnreadCountsUnder(key) || key.Meaning != field.None || field.MappedTo(key.Text) != "" {
		return false
	}
	return isList || !field.IsWrapper(key.Text) && readApart(b, member.Value).Model != 0
}

// nestedCalls are the calls under one key.
type nestedCalls struct {
	key    *reader.Key
	isList bool
	items  []*fastjson.Value // those with no counts too
	usage  record.Usage      // their input and output together
}

func callsIn(b *reader.Batch, member reader.Member) nestedCalls {
	calls := nestedCalls{key: member.Key, isList: member.Value.Type() == fastjson.TypeArray, items: itemsOf(member.Value)}
	for _, item := range calls.items {
		if hasCounts("", item, maxCountsDepth) {
			usage := readApart(b, item).Usage
			calls.usage.Input += usage.Input
			calls.usage.Output += usage.Output
		}
	}
	return calls
}

// itemsOf returns the items of a list, or an object as the only item.
func itemsOf(v *fastjson.Value) []*fastjson.Value {
	if v.GetObject() != nil {
		return []*fastjson.Value{v}
	}
	return v.GetArray()
}

// takeNestedCalls returns those of the calls in some members that are to be the record's children.
func takeNestedCalls(b *reader.Batch, s *reader.Builder, object *fastjson.Value, members []reader.Member) []*fastjson.Value {
	hasID := traceOf(s) != 0 || s.ID != 0
	if !hasID && !s.HasUsage() && jsontext.IsPage(object) {
		return nil // its records may be of any format, and are read once it has been dropped
	}
	var others []nestedCalls // than the record's own
	for _, member := range members {
		calls := callsIn(b, member)
		switch {
		case calls.usage.Tokens() == 0:
		case !calls.addUpTo(s):
			others = append(others, calls)
		case calls.isList:
			return callsAmong(b, calls.items)
		}
	}
	// A document with no id and no time may be a report on calls that are logged elsewhere.
	isLogRecord := hasID || s.Timestamp != 0 || s.Start != 0
	mayOverlap := len(others) > 1 && slices.ContainsFunc(others, func(calls nestedCalls) bool { return calls.isList })
	var items []*fastjson.Value
	for _, calls := range others {
		if isLogRecord && !s.HasUsage() && !mayOverlap {
			items = append(items, callsAmong(b, calls.items)...)
		} else {
			b.DoubtUnreadCalls(calls.key)
		}
	}
	return items
}

// addUpTo reports whether the calls have the counts of a record, which may still leave out their parts.
func (c nestedCalls) addUpTo(s *reader.Builder) bool {
	if !s.Has(field.InputTokens) && !s.Has(field.OutputTokens) {
		return c.usage.Tokens() == int64(s.Total)
	}
	own := s.Usage
	inputAgrees := c.usage.Input == own.Input || c.usage.Input == own.Input+own.CacheRead+own.CacheWrite
	outputAgrees := c.usage.Output == own.Output || c.usage.Output == own.Output+own.Reasoning
	return inputAgrees && outputAgrees
}
