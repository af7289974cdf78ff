package opencode

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// Storage reads the folder that came before the database: a file for each message,
// and one for each part.
var Storage = &reader.Format{
	Name:       "OpenCode storage",
	Keys:       []string{"sessionID"},
	Exclusive:  true,
	Match:      matchStorage,
	Decode:     decodeStorageFile,
	NewReducer: newStorageReducer,
}

func matchStorage(v *fastjson.Value) bool {
	id := jsontree.String(v, "id")
	isMessage := strings.HasPrefix(id, "msg_") && v.Exists("role")
	isPart := strings.HasPrefix(id, "prt_") && v.Exists("messageID")
	return isMessage || isPart
}

// decodeStorageFile reads a message or a part. A file stands alone, so each draft names
// its session, and has the id of its message as its Run.
func decodeStorageFile(b *reader.Batch, v *fastjson.Value) {
	dec := decoder{batch: b, session: jsontree.String(v, "sessionID")}
	first := len(b.Drafts)
	switch kind := typeOf(v); {
	case v.Exists("role"):
		dec.decodeMessage(v, nil, false)
	case kind == "tool":
		dec.decodeTool(v)
	case kind == "text", kind == "reasoning":
		s := turns.Begin(b, turns.Remark, "")
		if v.GetInt64("time", "start") != 0 { // only a reply's parts have times
			addToReply(s, v)
		} else {
			addToPrompt(s, v)
		}
		s.Done()
	}
	for i := first; i < len(b.Drafts); i++ {
		d := &b.Drafts[i]
		d.Run = b.Symbol(jsontree.String(jsontree.First(v, "messageID", "id")))
		d.Session = b.Symbol(dec.session)
		d.Project = b.Symbol(jsontree.String(v, "path", "cwd"))
	}
}

// storageReducer puts the messages and parts of all files of a load into turns. It relies
// on a folder listing its messages before its parts.
type storageReducer struct {
	symbols *record.Symbols
	turnOf  map[record.Symbol]record.Symbol // by message
	firsts  map[messageFacts]record.Symbol  // the first message with each
	// tentative holds the prompts that may be a fork's copies, until a call of their own follows.
	tentative map[record.Symbol]record.Record
}

// messageFacts are what a fork's copy of a message keeps. Its id is new.
type messageFacts struct {
	start, end int64
	usage      record.Usage
}

func newStorageReducer(file reader.File) reader.Reducer {
	rd := &reader.Shared[storageState](file).reducer
	if rd.symbols == nil {
		rd.symbols = file.Symbols
		rd.turnOf = map[record.Symbol]record.Symbol{}
		rd.firsts = map[messageFacts]record.Symbol{}
		rd.tentative = map[record.Symbol]record.Record{}
	}
	return rd
}

// Reduce implements reader.Reducer.
func (rd *storageReducer) Reduce(d *reader.Draft, emit turns.Emit) {
	r := &d.Record
	message := r.Run
	r.Run = 0
	r.Service = rd.symbols.Intern(service)
	switch d.Payload {
	case turns.Prompt:
		rd.addPrompt(message, r, emit)
	case turns.Call:
		rd.addCall(message, r, emit)
	case turns.Remark:
		rd.addText(message, r, emit)
	default:
		rd.addTool(message, r, emit)
	}
}

// isCopy reports whether another message had the same start, end and usage. Without a
// start, that shows nothing.
func (rd *storageReducer) isCopy(message record.Symbol, r *record.Record) bool {
	facts := messageFacts{r.Start, r.End, r.Usage}
	rd.firsts[facts] = cmp.Or(rd.firsts[facts], message)
	return r.Start != 0 && rd.firsts[facts] != message
}

func (rd *storageReducer) spanOf(message record.Symbol) record.ID {
	return rd.symbols.ID(rd.symbols.Text(message))
}

func (rd *storageReducer) addPrompt(message record.Symbol, prompt *record.Record, emit turns.Emit) {
	prompt.ID = rd.spanOf(message)
	prompt.Kind = record.KindTurn
	prompt.Flags = record.CoversChildren
	prompt.SpawnedBy = record.KeyOf(rd.symbols.Text(prompt.Session))
	if rd.isCopy(message, prompt) {
		rd.tentative[message] = *prompt
		return
	}
	rd.turnOf[message] = message
	emit(prompt)
}

func (rd *storageReducer) addCall(message record.Symbol, call *record.Record, emit turns.Emit) {
	// A call that has not ended has too few facts to be told from another.
	if call.End != 0 && rd.isCopy(message, call) {
		return
	}
	turn := call.Trace
	if prompt, found := rd.tentative[turn]; found {
		delete(rd.tentative, turn)
		rd.turnOf[turn] = turn
		emit(&prompt)
	}
	if turn == 0 {
		call.Trace = call.Session // the first versions name no prompt
	} else {
		call.Parent = rd.spanOf(turn)
		// Only a call names the project, so it passes that on to its turn.
		emit(&record.Record{
			Trace:  turn,
			ID:     call.Parent,
			Labels: record.Labels{Kind: record.KindTurn},
			Scope:  record.Scope{Project: call.Project},
		})
	}
	rd.turnOf[message] = call.Trace
	emit(call)
}

// addText adds a part's text to the span of its message, unless that was left out.
func (rd *storageReducer) addText(message record.Symbol, part *record.Record, emit turns.Emit) {
	part.Trace = rd.turnOf[message]
	if part.Trace == 0 {
		return
	}
	part.ID = rd.spanOf(message)
	if part.Trace != message {
		part.Title = 0 // the text of a reply
	}
	emit(part)
}

// addTool adds a tool to the turn of its message, unless that was left out.
func (rd *storageReducer) addTool(message record.Symbol, tool *record.Record, emit turns.Emit) {
	tool.Trace = rd.turnOf[message]
	if tool.Trace == 0 {
		return
	}
	if tool.Trace != tool.Session {
		tool.Parent = rd.spanOf(tool.Trace)
	}
	emit(tool)
}
