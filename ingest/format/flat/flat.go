// Package flat reads records that follow no schema: JSON objects and key=value lines,
// whose keys the field table knows.
//
// flat.go reads a JSON object, and pairs.go a key=value line. An object may list further
// spans (lists.go, ownkeys.go), log a provider's response (response.go), say in other ways than a span
// id where it belongs (ids.go), or only announce a span (phase.go). finish.go then decides
// whether the record is a span, a log line or neither, and uncounted.go whether one with no
// counts is a call. toolsteps.go raises a doubt about some that are left out. Missing ids are made by model/count.
package flat

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format takes any object with a trace, run, request or span id, or a token count.
var Format = &reader.Format{Name: "flat JSON", Decode: decodeTopLevel, Fallback: true}

// These are read as Format is, but are not one JSON object a span.
var (
	nestedFormat = &reader.Format{Name: "nested JSON", Fallback: true}
	loggedFormat = &reader.Format{Name: "logged responses", Fallback: true}
	pairsFormat  = &reader.Format{Name: "key=value lines", Fallback: true}
)

func decodeTopLevel(b *reader.Batch, object *fastjson.Value) {
	draftsBefore := len(b.Drafts)
	decodeObject(b, object, b.ListedMembers(), &inherited{})
	if len(b.Drafts) == draftsBefore && isToolStep(object) {
		b.DoubtLeftOut(unreadTool)
	}
}

// inherited is what a record takes from the one that lists it.
type inherited struct {
	listed    bool  // it is part of a tree
	inPage    bool  // it is only one of a page of records; see decodePage
	timestamp int64 // of that page
	trace     record.Symbol
	parent    record.ID
	scope     record.Scope
	model     record.Symbol
}

// decodeObject makes the draft of an object, and those of the spans that it lists.
func decodeObject(b *reader.Batch, object *fastjson.Value, members []reader.Member, outer *inherited) {
	s := b.FlatSpan()
	children := giveMembers(b, s, object, members)
	if outer.listed {
		s.Trace = cmp.Or(s.Trace, outer.trace)
		s.FillFrom(&outer.scope)
	}
	if s.HasUsage() {
		s.Model = cmp.Or(s.Model, s.RequestModel, outer.model)
	}
	if s.ID == 0 && s.RecordID != 0 {
		readBareID(s, object, outer.listed, children != nil)
	}
	s.Parent = cmp.Or(s.Parent, outer.parent)
	if outer.inPage {
		s.Format = nestedFormat
		if s.Timestamp == 0 && s.Start == 0 && s.End == 0 {
			s.Timestamp = outer.timestamp
		}
	}
	if s.Timestamp != 0 && s.ID != 0 {
		readPhase(b, s, object)
	}
	if children != nil {
		finishWithChildren(b, s, object, children, outer)
		return
	}
	if isLinkedRun(s, object) {
		linkRun(b, s)
	}
	finish(b, s, func() record.Key { return keyOfText(b, object) }, outer.listed)
}

// giveMembers gives the members of an object to the builder, except lists of spans. It
// returns the spans that the object lists.
func giveMembers(b *reader.Batch, s *reader.Builder, object *fastjson.Value, members []reader.Member) (children []*fastjson.Value) {
	var found nested
	for _, member := range members {
		// A message may be a response, and "requests" may be a list of them.
		if m := member.Key.Meaning; m.IsStored() && m != field.Message && m != field.Measured {
			s.AttributeJSON(member.Key, member.Value)
		} else {
			found.giveOther(b, s, object, member)
		}
	}
	children = found.spans
	if found.mayLogResponse && readResponse(b, s, object) {
		s.Format = loggedFormat
	} else if children == nil && found.withCalls != nil {
		children = takeNestedCalls(b, s, object, found.withCalls)
	}
	if s.HasIterations() {
		s.Format = loggedFormat // each call to an advisor is a further span
	}
	return children
}

// nested is what an object holds beside its own values.
type nested struct {
	spans          []*fastjson.Value
	withCalls      []reader.Member
	mayLogResponse bool
}

// giveOther gives the builder a member that may hold spans, calls or a response.
func (n *nested) giveOther(b *reader.Batch, s *reader.Builder, object *fastjson.Value, member reader.Member) {
	spans, onlySpans := spansIn(b, member)
	n.spans = append(n.spans, spans...)
	if onlySpans {
		return
	}
	key := member.Key
	s.AttributeJSON(key, member.Value)
	if key.Text == "context_window" && object.Exists("uncached_input_tokens") {
		s.SumsPeriod(jsontree.String(member.Value)) // a row of Anthropic's usage report
		s.Format = nestedFormat
	}
	if mayHoldCalls(b, s, member) {
		n.withCalls = append(n.withCalls, member)
	}
	n.mayLogResponse = n.mayLogResponse || mayHoldResponse(key.Text) || marksResponse(key.Text)
}

// keyOfText hashes a whole line, less what differs between two redacted copies of it: the
// pseudonyms, and the members that were added at its end.
func keyOfText(b *reader.Batch, object *fastjson.Value) record.Key {
	text := field.WithoutPseudonyms(b.Value(object).Text)
	if original, _, hasAdditions := strings.Cut(text, `,"`+field.OwnPrefix); hasAdditions {
		text = original + "}"
	}
	return record.KeyOf(text)
}
