// Package gemini reads the chat files of the Gemini CLI.
package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads a chat as lines, or as the one document of older versions.
var Format = &reader.Format{
	Name: "Gemini CLI", Keys: []string{"projectHash", "$set", "content"}, Exclusive: true,
	Match:     match,
	Decode:    decode,
	NewFolder: func(file reader.File) reader.Folder { return &folder{file, turns.NewThread(file, service)} },
}

const service = "gemini-cli"

func match(v *fastjson.Value) bool {
	switch reader.String(v, "type") {
	case "":
		return v.Exists("projectHash") && v.Exists("sessionId") || v.Exists("$set", "messages")
	case "gemini":
		return v.Exists("id") && v.Exists("timestamp")
	case "user", "error":
		size := v.GetObject().Len()
		return v.Exists("id") && v.Exists("timestamp") && (size == 4 || size == 5 && v.Exists("displayContent"))
	}
	return false
}

// header is the Note of a chat's first line.
type header struct{ subAgent bool }

func decode(b *reader.Batch, v *fastjson.Value) {
	if v.Exists("type") {
		decodeMessage(b, v, turns.Prompt)
		return
	}
	if v.Exists("sessionId") {
		s, hash := b.Span(), reader.String(v, "projectHash")
		s.Note = header{reader.String(v, "kind") == "subagent"}
		s.Session, s.Project = b.Symbol(reader.String(v, "sessionId")), b.Symbol(hash[:min(len(hash), 12)])
		s.Done()
	}
	for _, message := range v.GetArray("messages") {
		decodeMessage(b, message, turns.Prompt)
	}
	// History that is restated, or rewound, stays as it was first read: its calls were paid for.
	for _, message := range v.GetArray("$set", "messages") {
		decodeMessage(b, message, turns.TentativePrompt)
	}
}

func decodeMessage(b *reader.Batch, v *fastjson.Value, prompt turns.Step) {
	id, at, content := reader.String(v, "id"), b.Time(v.Get("timestamp"), 0), v.Get("content")
	switch reader.String(v, "type") {
	case "user":
		text := turns.Text(cmp.Or(reader.First(v, "displayContent"), content))
		isResult := slices.ContainsFunc(content.GetArray(), func(part *fastjson.Value) bool { return part.Exists("functionResponse") })
		if isResult || strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "<state_snapshot>") {
			return
		}
		if strings.HasPrefix(text, "/") {
			prompt = turns.TentativePrompt
		}
		s := turns.Begin(b, prompt, id)
		s.Start = at
		turns.SetPrompt(s, text, content)
		s.Done()
	case "error":
		s := turns.Begin(b, turns.Call, id)
		s.End = at
		turns.Fail(s, turns.APIError, turns.Text(content))
		s.Done()
	case "gemini":
		if v.GetObject("tokens") != nil {
			decodeCall(b, v, at)
		} else if prompt == turns.TentativePrompt && !v.Exists("model") {
			return // what compaction keeps of the history, under new ids
		}
		start := at
		for _, call := range v.GetArray("toolCalls") {
			start = decodeTool(b, call, at, start)
		}
	}
}

func decodeCall(b *reader.Batch, v *fastjson.Value, at int64) {
	s, tokens := turns.Begin(b, turns.Call, reader.String(v, "id")), v.Get("tokens")
	s.End, s.ReasoningBeside = at, true
	s.SetJSON(field.Model, v.Get("model"))
	s.SetJSON(field.InputTokens, tokens.Get("input"))
	s.SetJSON(field.OutputTokens, tokens.Get("output"))
	s.SetJSON(field.CacheRead, tokens.Get("cached"))
	s.SetJSON(field.Reasoning, tokens.Get("thoughts"))
	s.Add(&s.Usage.Input, tokens, "tool")
	if v.Exists("toolCalls", "0") {
		s.Finish = record.FinishToolCall
	}
	if b.Detailed() {
		s.Detail(reader.OutputKey, reply(v))
	}
	s.Done()
}

// reply returns a message whose parts are its thoughts and its text.
func reply(v *fastjson.Value) reader.Value {
	text := []byte(`[{"role":"assistant","content":[`)
	for _, thought := range v.GetArray("thoughts") {
		whole := strings.TrimSpace(reader.String(thought, "subject") + "\n" + reader.String(thought, "description"))
		text = append(reader.AppendQuoted(append(text, `{"type":"reasoning","text":`...), whole), "},"...)
	}
	text = reader.AppendQuoted(append(text, `{"type":"text","text":`...), turns.Text(v.Get("content")))
	return reader.Value{Text: reader.View(append(text, "}]}]"...)), Type: field.JSON}
}

// decodeTool reads a tool that began when the one before it ended, or else when it
// was asked for. It returns its end.
func decodeTool(b *reader.Batch, call *fastjson.Value, asked, start int64) int64 {
	s := turns.Begin(b, turns.Tool, reader.String(call, "id"))
	end := b.Time(call.Get("timestamp"), 0)
	if s.Start, s.End, s.Flags = start, end, record.Ended; start >= end {
		s.Start = min(asked, end)
	}
	name, response := reader.String(call, "name"), call.Get("result", "0", "functionResponse", "response")
	turns.SetTool(s, name, call.Get("args"))
	s.DetailJSON(reader.ResultKey, cmp.Or(reader.First(response, "output", "error"), call.Get("result")))
	if agent := reader.String(call, "agentId"); agent != "" {
		s.Spawns, s.Agent = record.KeyOf(agent), b.Symbol(cmp.Or(reader.String(call, "args", "agent_name"), name))
	}
	switch status := reader.String(call, "status"); {
	case status == "error":
		turns.Fail(s, turns.ToolError, reader.String(response, "error"))
	case status == "cancelled" && strings.Contains(reader.String(response, "error"), "User did not allow"):
		turns.Fail(s, turns.Denied, "")
	case status == "cancelled":
		turns.Interrupt(s)
	case status != "success" && status != "":
		s.End, s.Flags = 0, record.Running
	case name == "run_shell_command":
		turns.SetExitCode(s, turns.CodeAfter(reader.String(response, "output"), "\nExit Code:"))
	}
	s.Done()
	return end
}

type folder struct {
	file   reader.File
	thread *turns.Thread
}

// Fold implements reader.Folder.
func (f *folder) Fold(d *reader.Draft, emit turns.Emit) {
	switch note := d.Note.(type) {
	case turns.Step:
		f.thread.Add(note, &d.Record, emit)
	case header:
		symbols := f.file.Symbols
		f.thread.Leave(emit)
		f.thread.Scope = record.Scope{Session: d.Session, Project: cmp.Or(symbols.Intern(projectOf(f.file.Path)), d.Project)}
		if f.thread.SubAgent, f.thread.SpawnKeys = note.subAgent, nil; note.subAgent {
			name, _, _ := strings.Cut(filepath.Base(f.file.Path), ".")
			f.thread.SpawnKeys = []record.Key{record.KeyOf(symbols.Text(d.Session)), record.KeyOf(name)}
		} else {
			f.thread.Scope.Agent = symbols.Intern("gemini")
		}
	}
}

// projectOf returns the folder above "chats", unless that is only named by a hash.
func projectOf(path string) string {
	const hashLength = 64
	folders := strings.Split(filepath.ToSlash(path), "/")
	for i := len(folders) - 2; i > 0; i-- {
		if name := folders[i-1]; folders[i] == "chats" && len(name) != hashLength && strings.Trim(name, ".") != "" {
			return name
		}
	}
	return ""
}
