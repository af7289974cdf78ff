package flat

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// traceOf returns the id that stands for the record's trace.
func traceOf(s *reader.Builder) record.Symbol { return cmp.Or(s.Trace, s.RequestID, s.Run) }

// namesOnlyRun reports whether the record has a run id, and no trace or request id.
func namesOnlyRun(s *reader.Builder) bool { return s.Run != 0 && s.Trace == 0 && s.RequestID == 0 }

// readBareID decides what a key named just "id" means, in a record with no span id. It is
// the span's if the record has a place in a tree. Otherwise it may be anything, such as a
// user's id or the number of a row.
func readBareID(s *reader.Builder, object *fastjson.Value, listed, hasChildren bool) {
	if !listed && jsontree.String(object, "message", "role") != "" {
		s.Parent = 0 // in a conversation, the parent is only the message before
		return
	}
	hasParent := listed || s.Has(field.ParentID)
	isNamedParent := hasChildren && s.Name != 0
	if hasParent || isNamedParent || looksLikeRoot(s, object) {
		s.ID = s.RecordID
	}
}

// looksLikeRoot reports whether a record with no parent has two of these: a trace, a name,
// and a key for its parent.
func looksLikeRoot(s *reader.Builder, object *fastjson.Value) bool {
	hasTrace := s.Trace != 0
	hasName := s.Name != 0
	if hasTrace && hasName {
		return true
	}
	return (hasTrace || hasName) && hasParentKey(object)
}

func hasParentKey(object *fastjson.Value) (found bool) {
	object.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		found = found || field.Lookup(bytestring.View(key)).Meaning == field.ParentID
	})
	return found
}

// isLinkedRun reports whether a record is one step that is called a run, as LangChain's
// callbacks give it: with a "name", a run id and a key for its parent run, but no other id.
func isLinkedRun(s *reader.Builder, object *fastjson.Value) bool {
	isRun := s.ID == 0 && namesOnlyRun(s) && s.NamesParentRun
	return isRun && s.Name != 0 && object.Exists("name")
}

// linkRun hangs the record's run under its parent run, and lets others hang under this
// record, unless it is a model call.
func linkRun(b *reader.Batch, s *reader.Builder) {
	s.Flags |= record.OwnRoot
	if s.ParentRun != 0 {
		s.SpawnedBy = record.KeyOf("run", b.Text(s.ParentRun))
	}
	isCall := s.HasUsage() && (s.Model != 0 || cmp.Or(s.Kind, s.LooseKind).IsCall())
	if !isCall {
		s.Spawns = record.KeyOf("run", b.Text(s.Run))
	}
}
