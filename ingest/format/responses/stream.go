package responses

import (
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// finishChunk finishes a draft, and reports whether there is one to add text to.
//
// A stream has a line for every few characters. So a draft that holds only text is
// dropped if it says nothing that the one before it does not, and its text goes there.
// The spans are thus the same wherever a file is cut into blocks.
func finishChunk(b *reader.Batch, s *reader.Builder) bool {
	if s.Payload == textOnly && repeatsPrevious(b, s) {
		s.Drop()
		return true
	}
	return s.Done()
}

func repeatsPrevious(b *reader.Batch, s *reader.Builder) bool {
	if len(b.Drafts) < 2 {
		return false
	}
	previous := &b.Drafts[len(b.Drafts)-2]
	current := s.Record
	if previous.Start != 0 && current.Start > previous.Start {
		current.Start = previous.Start // a later start says nothing new
	}
	return previous.Format == b.Format && previous.Payload == textOnly && previous.Record == current
}

// indexText spells an index for a key. A negative one would hide that the key is content.
func indexText(index int) string { return strconv.Itoa(max(index, 0)) }

// addPiece adds streamed text to a member of the reply's message with this index. The batch
// must be a detailed one.
func addPiece(b *reader.Batch, message int, member, text string) {
	if text == "" {
		return
	}
	prefix := reader.OutputKey + "." + indexText(message) + "."
	b.AddPiece(prefix+member, text)
	detail := &b.Details[len(b.Details)-1]
	role := record.Attribute{Key: prefix + "role", Value: "assistant"}
	if !slices.Contains(detail.Attributes, role) {
		detail.Attributes = append(detail.Attributes, role)
	}
}

// addText adds pieces of a message's content and reasoning. Either may be nil.
func addText(b *reader.Batch, message int, content, reasoning *fastjson.Value) {
	if !b.Detailed() {
		return
	}
	addPiece(b, message, "reasoning_content", b.Value(reasoning).Text)
	addPiece(b, message, "content", b.Value(content).Text)
}

// addToolCall adds pieces of a request for a tool. Either may be nil.
func addToolCall(b *reader.Batch, message, call int, name, arguments *fastjson.Value) {
	if !b.Detailed() {
		return
	}
	prefix := "tool_calls." + indexText(call) + ".function."
	addPiece(b, message, prefix+"name", b.Value(name).Text)
	addPiece(b, message, prefix+"arguments", b.Value(arguments).Text)
}

// addWholeToolCall is for streams that send each request for a tool in one piece.
func addWholeToolCall(s *reader.Builder, call *fastjson.Value) {
	markToolRequest(s)
	s.DetailJSON(reader.OutputKey+".1", call)
}
