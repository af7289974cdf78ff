package opencode

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// Storage reads the folder that came before the database: a file for each message,
// and one for each part.
var Storage = &reader.Format{
	Name: "OpenCode storage", Keys: []string{"sessionID"}, Exclusive: true,
	Match: func(v *fastjson.Value) bool {
		id := reader.String(v, "id")
		return strings.HasPrefix(id, "msg_") && v.Exists("role") || strings.HasPrefix(id, "prt_") && v.Exists("messageID")
	},
	Decode:    decodeFile,
	NewFolder: func(file reader.File) reader.Folder { return storageFolder{file} },
}

// A file stands alone, so each draft names its message in Run and its session.
func decodeFile(b *reader.Batch, v *fastjson.Value) {
	c, first := session{batch: b, id: reader.String(v, "sessionID")}, len(b.Drafts)
	message := reader.String(reader.First(v, "messageID", "id"))
	switch kind := reader.String(v, "type"); {
	case v.Exists("role"):
		c.message(v, nil, false)
	case kind == "tool":
		c.tool(v)
	case kind == "text", kind == "reasoning":
		// Whether it is a prompt's or a reply's shows in its having a time.
		s := turns.Begin(b, turns.Remark, "")
		if v.Exists("time", "start") && v.GetInt64("time", "start") != 0 {
			addToReply(s, v)
		} else {
			addToPrompt(s, v)
		}
		s.Done()
	}
	for i := range b.Drafts[first:] {
		d := &b.Drafts[first+i]
		d.Run, d.Session, d.Project = b.Symbol(message), b.Symbol(c.id), b.Symbol(reader.String(v, "path", "cwd"))
	}
}

// messages is shared by all files. A folder lists messages before parts.
type messages struct {
	turnOf map[record.Symbol]record.Symbol
	firsts map[likeness]record.Symbol
	// held are prompts that may be a fork's copies, until a call of their own follows.
	held map[record.Symbol]record.Record
}

// likeness is what a fork's copy of a message keeps.
type likeness struct {
	start, end int64
	usage      record.Usage
}

func (m *messages) isCopy(message record.Symbol, r *record.Record) bool {
	key := likeness{r.Start, r.End, r.Usage}
	m.firsts[key] = cmp.Or(m.firsts[key], message)
	return r.Start != 0 && m.firsts[key] != message
}

type storageFolder struct{ file reader.File }

// Fold implements reader.Folder.
func (f storageFolder) Fold(d *reader.Draft, emit turns.Emit) {
	known, symbols := reader.Shared[messages](f.file), f.file.Symbols
	if known.turnOf == nil {
		*known = messages{map[record.Symbol]record.Symbol{}, map[likeness]record.Symbol{}, map[record.Symbol]record.Record{}}
	}
	r, message := &d.Record, d.Run
	r.Run = 0
	switch d.Note {
	case turns.Prompt:
		r.ID, r.Kind, r.Flags, r.SpawnedBy = symbols.ID(symbols.Text(message)), record.KindTurn, record.Elastic, record.KeyOf(symbols.Text(r.Session))
		if known.isCopy(message, r) {
			known.held[message] = *r
			return
		}
		known.turnOf[message] = message
	case turns.Call:
		if r.End != 0 && known.isCopy(message, r) {
			return
		}
		if prompt, ok := known.held[r.Trace]; ok {
			delete(known.held, r.Trace)
			known.turnOf[r.Trace] = r.Trace
			emit(&prompt)
		}
		if r.Trace == 0 {
			r.Trace = r.Session // the first versions name no prompt
		} else {
			r.Parent = symbols.ID(symbols.Text(r.Trace))
			emit(&record.Record{Trace: r.Trace, ID: r.Parent, Labels: record.Labels{Kind: record.KindTurn}, Scope: record.Scope{Project: r.Project}})
		}
		known.turnOf[message] = r.Trace
	default:
		if r.Trace = known.turnOf[message]; r.Trace == 0 {
			return
		}
		if d.Note == turns.Remark {
			if r.ID = symbols.ID(symbols.Text(message)); r.Trace != message {
				r.Title = 0 // the text of a reply
			}
		} else if r.Trace != r.Session {
			r.Parent = symbols.ID(symbols.Text(r.Trace))
		}
	}
	emit(r)
}
