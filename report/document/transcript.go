package document

import (
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Transcript is a conversation, a message at a time.
type Transcript []Speech

// Speech is one message of a Transcript. All of its text is safe.
type Speech struct {
	Role conversation.Role
	// Speaker is "user", "system" or an agent's name, in the tone of the role.
	Speaker termtext.Badge
	// Depth is 0 in the main conversation, and one more inside each sub-agent.
	Depth  int
	SpanID string
	// Lead goes before the text, as "→ lookup_order" does. It may be "".
	Lead string
	// Line is the message on one line, which a form may cut further. If it is "", the
	// message is in Blocks, or its text is hidden.
	Line   string
	Blocks []conversation.Block
	// Size is the whole message's. It is "" if all of the text is there to see.
	Size string
	// Note says what else there is to know, such as that a system prompt changes.
	Note string

	// Cost and Problems stand in the margin.
	Cost     string
	Problems []termtext.Badge
}

// IsResult reports whether a tool or a retrieval gave the message, so that its Lead can stand for its Speaker.
func (s Speech) IsResult() bool {
	return s.Role == conversation.ToolResult || s.Role == conversation.Document
}

func (b Transcript) draw(p *Page, d Drawer) { d.Transcript(p, b) }
