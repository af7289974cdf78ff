// Package opencode reads OpenCode's exports, its event stream and its stores.
//
//   - export.go reads what opencode export prints, and run.go what opencode run prints.
//   - storage.go reads the folder of JSON files that early versions kept.
//   - The SQLite store comes as an export too, from package opencodedb.
//   - All of them decode messages with prompt.go, call.go and tool.go.
//   - reducer.go passes the steps of exports and events to the thread of their session.
package opencode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// Export reads what opencode export prints: a session and its messages.
var Export = &reader.Format{
	Name:       "OpenCode",
	Keys:       []string{"messages"},
	Exclusive:  true,
	Match:      func(v *fastjson.Value) bool { return strings.HasPrefix(jsontree.String(v, "info", "id"), "ses_") },
	Decode:     decodeExport,
	NewReducer: newReducer,
}

// decoder makes the drafts of one session's messages.
type decoder struct {
	batch      *reader.Batch
	session    string
	info       *fastjson.Value // the session's description, in an export
	created    int64           // when the session was
	lastPrompt string          // the id of the last user message
	// reasoningBeside says how to read a count of output that no total explains.
	reasoningBeside bool
}

func decodeExport(b *reader.Batch, v *fastjson.Value) {
	info := v.Get("info")
	dec := decoder{
		batch:           b,
		session:         jsontree.String(info, "id"),
		info:            info,
		reasoningBeside: separatesReasoning(jsontree.String(info, "version")),
	}
	dec.created = dec.time(info, "time", "created")
	directory := cmp.Or(jsontree.String(info, "directory"), jsontree.String(info, "location", "directory"))
	dec.announceSession(directory, jsontree.String(info, "parentID"))
	if title := jsontree.String(info, "title"); !strings.HasPrefix(title, "New session - ") { // which is no title yet
		turns.AddTitle(b, turns.GeneratedTitle, dec.session, title)
	}
	items := v.GetArray("messages")
	for i, item := range items {
		answered := i+1 < len(items) && roleOf(messageOf(items[i+1])) == "assistant"
		dec.decodeMessage(messageOf(item), partsOf(item), answered)
	}
}

// Before version 2, an item of an export is a message's "info" and its "parts". From
// then on it is the message itself, with the parts as its "content".

func messageOf(item *fastjson.Value) *fastjson.Value { return cmp.Or(item.Get("info"), item) }

func partsOf(item *fastjson.Value) []*fastjson.Value {
	parts := jsontree.First(item, "parts", "content").GetArray()
	if item.Exists("info") {
		// Their ids rise with time.
		slices.SortStableFunc(parts, func(a, b *fastjson.Value) int {
			return strings.Compare(jsontree.String(a, "id"), jsontree.String(b, "id"))
		})
	}
	return parts
}

func roleOf(message *fastjson.Value) string {
	return jsontree.String(jsontree.First(message, "role", "type"))
}

func typeOf(part *fastjson.Value) string { return jsontree.String(part, "type") }

// separatesReasoning reports whether a version leaves reasoning out of the output count.
func separatesReasoning(version string) bool {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	if major+minor+patch == 0 {
		return true // a build without a number counts as recent
	}
	firstThatDoes := []int{1, 3, 16}
	return slices.Compare([]int{major, minor, patch}, firstThatDoes) >= 0
}

// time returns the time at a path of v, or 0.
func (dec *decoder) time(v *fastjson.Value, path ...string) int64 {
	return dec.batch.Time(v.Get(path...), time.Millisecond)
}

// announceSession adds the draft that says whose messages follow.
func (dec *decoder) announceSession(directory, parent string) {
	b := dec.batch
	s := b.Span()
	s.Payload = sessionHeader{}
	s.Session = b.Symbol(dec.session)
	s.Project = b.Symbol(directory)
	s.Run = b.Symbol(parent)
	s.Done()
}

// decodeMessage reads a prompt or a reply. Answered says that the next message is a reply.
func (dec *decoder) decodeMessage(message *fastjson.Value, parts []*fastjson.Value, answered bool) {
	if created := dec.time(message, "time", "created"); created != 0 && created < dec.created {
		return // it is older than its session, so it is a fork's copy of another session's
	}
	switch role := roleOf(message); {
	case role == "user":
		dec.decodePrompt(message, parts, answered)
	case role == "assistant", message.Exists("tokens"):
		dec.decodeReply(message, parts)
	}
}
