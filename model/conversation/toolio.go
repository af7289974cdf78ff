package conversation

import (
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// ToolIO is the size and digest of what went into a tool or a retrieval, and of what came out.
type ToolIO struct{ Input, Result Payload }

// Payload stands for a step's input or result. The zero value means that it was not recorded.
type Payload struct {
	Chars int
	// Digest is equal for equal content. In a redacted copy or a recording it is a keyed hash,
	// which compares only with others of that copy. It must never identify a span.
	Digest uint64
}

// EmptyDigest is the Digest of an input that is recorded but empty, as in next_page().
const EmptyDigest = 2

// ToolIOOf measures a step's input and result from its content or, in a redacted copy or a
// recording, takes what that says of them.
func ToolIOOf(detail record.Detail) ToolIO {
	x := Parse(detail, record.KindTool)
	return ToolIO{
		Input:  preferContent(measure(x.Input), copiedPayload(detail, field.InputDigestKey)),
		Result: preferContent(measure(x.Output), copiedPayload(detail, field.ResultDigestKey)),
	}
}

func measure(messages []*Message) (p Payload) {
	for _, m := range messages {
		if m.Role == ToolCall && m.Text == noArguments {
			return Payload{Digest: EmptyDigest}
		}
		if m.Text != "" {
			p.Chars += m.Chars()
			p.Digest = uint64(record.Key(p.Digest).With(uint64(m.textHash)))
		}
	}
	return p
}

// preferContent prefers the content itself, as where a copy is opened beside its original, unless
// the copy was allowed to keep only a part of it.
func preferContent(ofContent, ofCopy Payload) Payload {
	if ofContent.Digest == 0 || ofContent.Chars < ofCopy.Chars {
		return ofCopy
	}
	return ofContent
}

// copiedPayload reads what Payload.String wrote under a key. Anything else gives the zero Payload.
func copiedPayload(detail record.Detail, key string) Payload {
	text := detail.FirstUnder(key)
	size, hash, _ := strings.Cut(text, payloadSeparator)
	chars, sizeErr := strconv.ParseUint(size, 10, 31)
	digest, hashErr := strconv.ParseUint(hash, 16, 64)
	if sizeErr != nil || hashErr != nil {
		return Payload{}
	}
	return Payload{Chars: int(chars), Digest: digest}
}

const payloadSeparator = " chars, hash "

// String returns the payload as a copy holds it, as in "1200 chars, hash 9f3a".
func (p Payload) String() string {
	return strconv.Itoa(p.Chars) + payloadSeparator + strconv.FormatUint(p.Digest, 16)
}
