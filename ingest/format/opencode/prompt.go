package opencode

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

func (dec *decoder) decodePrompt(message *fastjson.Value, parts []*fastjson.Value, answered bool) {
	step := turns.Prompt
	if answered {
		step = turns.TentativePrompt // the event stream may have shown its calls already
	}
	dec.lastPrompt = jsontree.String(message, "id")
	s := turns.Begin(dec.batch, step, dec.lastPrompt)
	s.Start = dec.time(message, "time", "created")
	s.SetJSON(field.Agent, cmp.Or(message.Get("agent"), dec.info.Get("agent")))
	turns.SetPrompt(s, jsontree.String(message, "text"), message.Get("text"))
	for _, part := range parts {
		addToPrompt(s, part)
	}
	s.DetailJSON("session.title", dec.info.Get("title"))
	s.DetailJSON("version", dec.info.Get("version"))
	s.Done()
}

func addToPrompt(s *reader.Builder, part *fastjson.Value) {
	switch typeOf(part) {
	case "compaction":
		s.Set(field.Title, reader.Text("/compact"))
	case "subtask":
		turns.SetPrompt(s, jsontree.String(part, "description"), part.Get("prompt"))
	case "text":
		if part.GetBool("synthetic") { // OpenCode added it, so it makes no title
			s.DetailMessage(reader.InputKey, "user", part.Get("text"))
		} else {
			turns.SetPrompt(s, jsontree.String(part, "text"), part.Get("text"))
		}
	}
}
