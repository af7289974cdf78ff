package jsontree

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// String returns the text of the JSON string at a path, or "" if there is none. The
// text is not copied, so it is valid only as long as v is.
func String(v *fastjson.Value, path ...string) string {
	return bytestring.View(v.GetStringBytes(path...))
}

// First returns the first of these members of v that is present and not null, or nil.
func First(v *fastjson.Value, keys ...string) *fastjson.Value {
	for _, key := range keys {
		if member := v.Get(key); member != nil && member.Type() != fastjson.TypeNull {
			return member
		}
	}
	return nil
}
