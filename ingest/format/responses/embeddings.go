package responses

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// isEmbeddings reports whether v is a response of OpenAI's embeddings API.
func isEmbeddings(v *fastjson.Value) bool {
	return jsontree.String(v, "object") == "list" && v.Exists("data", "0", "embedding")
}

func decodeEmbeddings(b *reader.Batch, v *fastjson.Value) {
	s := begin(b, v, whole, "")
	s.Kind = record.KindEmbedding
	s.ID = record.KeyOf(b.Value(v.Get("data", "0", "embedding")).Text).ID() // it has no id or time
	s.SetJSON(field.Model, v.Get("model"))
	setChatUsage(s, v.Get("usage"))
	s.Done()
}
