package turns

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/field"
)

// DoubtUsageIn raises a doubt if a line that a decoder passes over has a count of input or output tokens.
func DoubtUsageIn(b *reader.Batch, line *fastjson.Value) {
	const depth = 3 // as in data.response.usage
	if hasCount(line, "", depth) {
		b.Doubt(reader.UnknownLine)
	}
}

// hasCount searches the value of a key, down to so many objects below it.
func hasCount(object *fastjson.Value, name string, depth int) (found bool) {
	object.GetObject().Visit(func(keyBytes []byte, member *fastjson.Value) {
		key := bytestring.View(keyBytes)
		switch {
		case found:
		case member.GetFloat64() > 0:
			found = isCountKey(key) || name == "usage" && isCountKey("usage."+key)
		case depth > 0:
			found = hasCount(member, key, depth-1)
		}
	})
	return found
}

func isCountKey(key string) bool {
	meaning := field.Lookup(key).Meaning
	if meaning == field.None {
		meaning = field.Resembled(key)
	}
	return meaning == field.InputTokens || meaning == field.OutputTokens
}
