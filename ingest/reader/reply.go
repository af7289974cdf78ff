package reader

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// lacksFinish reports whether the reply could change the draft's finish reason. Some
// providers say "stop" when they ask for a tool.
func (s *Builder) lacksFinish() bool {
	return (s.Finish == record.FinishNone || s.Finish == record.FinishStop) && (s.Kind == record.KindNone || s.Kind.IsCall())
}

// settleFinish looks inside a model call's reply for what no key said.
func (s *Builder) settleFinish() {
	d, b := &s.dialect, s.batch
	if !d.seen && d.reply == nil || !s.lacksFinish() || !s.Kind.IsCall() && !s.HasUsage() {
		return
	}
	if d.replyIsText {
		s.readReply(b.Parse(View(b.reply)))
	}
	s.readReply(b.Unquote(d.reply))
	if d.asksForTool && s.Finish == record.FinishStop {
		s.Finish = record.FinishToolCall
	}
}

// readReply also takes the counts of a call that has them nowhere else, as in MLflow 2.
func (s *Builder) readReply(reply *fastjson.Value) {
	if s.searchReply(reply); s.HasUsage() {
		return
	}
	s.Members("usage.", cmp.Or(First(reply, "usage", "usage_metadata"), reply.Get("llm_output", "token_usage")))
	if s.Model == 0 && s.HasUsage() {
		s.SetJSON(field.Model, cmp.Or(reply.Get("model"), reply.Get("llm_output", "model_name")))
	}
}

// replyFinish ranks below every key that gives a finish reason.
var replyFinish = Key{Field: field.Field{Meaning: field.Finish, Rank: 254}}

func (s *Builder) searchReply(v *fastjson.Value) {
	for _, item := range v.GetArray() {
		s.searchReply(item)
	}
	if v.GetObject() == nil || isHistory(v) {
		return
	}
	finish := func(reason *fastjson.Value) {
		s.take(&replyFinish, Text(String(reason)))
	}
	d := &s.dialect
	v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
		switch View(key) {
		case "finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason":
			finish(member)
		case "object":
			if String(member) == "response" {
				finish(v.Get("status"))
				finish(v.Get("incomplete_details", "reason"))
			}
		case "type":
			switch String(member) {
			case "tool_call", "tool-call", "tool_use", "function_call":
				d.asksForTool = true
			}
		case "tool_calls", "message.tool_calls", "function_call", "functionCall":
			d.asksForTool = d.asksForTool || len(member.GetArray()) > 0 || member.GetObject() != nil
		case "arguments", "args", "input", "text", "tools", "parsed", "metadata":
			// These hold the user's data or the model's, whatever their keys are called.
		default:
			s.searchReply(member)
		}
	})
}

// isHistory reports whether v is one of the earlier messages that Logfire lists with a reply.
func isHistory(v *fastjson.Value) bool {
	name := String(v, "event.name")
	return name != "" && name != "gen_ai.choice"
}
