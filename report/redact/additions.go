package redact

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// additions are what a copy says of a span under keys of its own, so that the findings and
// doubts of the original survive.
type additions struct {
	tool        conversation.ToolIO // zero unless the span is a tool or a retrieval
	title       string              // of the span, unmasked
	spanDoubts  string              // as in Labels.Doubts
	scores      []record.Score
	inputDoubts record.Doubts // only the first span of a copy has these
}

// attributesOf yields the keys and values of the additions that are not empty.
func (r *redactor) attributesOf(added additions) iter.Seq2[string, string] {
	if r.policy.Content {
		added.tool = conversation.ToolIO{} // the content itself is there
	}
	return func(yield func(key, value string) bool) {
		for _, attribute := range [...]struct{ key, value string }{
			{field.InputDigestKey, keyedPayload(added.tool.Input, added.title)},
			{field.ResultDigestKey, keyedPayload(added.tool.Result, "")},
			{field.SpanDoubtsKey, r.mask.Text(strings.TrimSpace(added.spanDoubts))},
			{field.InputDoubtsKey, r.mask.Text(added.inputDoubts.Lines())},
		} {
			if attribute.value == "" {
				continue
			}
			r.count(attribute.key, Added)
			if !yield(attribute.key, attribute.value) {
				return
			}
		}
	}
}

// keyedPayload returns the text of a payload with a keyed hash for its digest, or "" if it
// was not recorded. Calls with different titles are no loop, so the hash covers the title too.
func keyedPayload(p conversation.Payload, title string) string {
	if p.Digest == 0 {
		return ""
	}
	if p.Digest != conversation.EmptyDigest {
		p.Digest = field.KeyedHash(binary.BigEndian.AppendUint64([]byte(title), p.Digest))
	}
	return p.String()
}

// isStep reports whether a copy keeps the size and hash of a span's input and result.
func isStep(span model.Span) bool { return span.IsTool() || span.IsRetrieval() }

// mayBeStep reports whether a record may be all or part of a tool's or a retrieval's span. A
// recording is written before the records are linked, so it cannot be sure.
func mayBeStep(r *record.Record) bool {
	isUnknown := r.Kind == record.KindNone && r.Model == 0 && r.Usage.Tokens() == 0
	return isUnknown || r.Kind == record.KindTool || r.Kind == record.KindRetrieval
}
