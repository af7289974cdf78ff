package claude

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// A session's file lacks some usage that a stream makes up for when its turn ends.

// doubtUnloggedCall marks a step that calls a model of its own.
func (l *line) doubtUnloggedCall(s *reader.Builder) {
	if l.inSessionFile {
		s.Doubt(record.UnloggedCall)
	}
}

// doubtEarlyOutput marks a call that has not stopped, if its output is too few tokens for its content.
func (l *line) doubtEarlyOutput(s *reader.Builder, content *fastjson.Value) {
	mayBeEarly := l.inSessionFile && s.Finish == record.FinishNone && s.Usage.Output <= record.MaxEarlyOutput
	if mayBeEarly && s.HasUsage() && fewestTokens(content) > int(s.Usage.Output) {
		s.Doubt(record.EarlyOutput)
	}
}

// fewestTokens returns a number of tokens that the blocks of a message must have taken.
func fewestTokens(content *fastjson.Value) (tokens int) {
	const (
		mostBytesPerToken   = 10
		fewestTokensPerTool = 10
	)
	for _, block := range content.GetArray() {
		switch kind := jsontree.String(block, "type"); kind {
		case "text", "thinking":
			tokens += len(jsontree.String(block, kind)) / mostBytesPerToken
		case "tool_use":
			tokens += fewestTokensPerTool
		}
	}
	return tokens
}
