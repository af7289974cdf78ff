package otlp

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/record"
)

// isEscapedString reports whether a JSON value is a string that must be unescaped to be read.
func isEscapedString(text string) bool {
	return len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' && strings.IndexByte(text, '\\') >= 0
}

// readPassages gives, in place of a string that is only searched, a passage of it for each phrase
// that it has. To unescape all of a prompt would take as long as the rest of the load. It reports
// whether the AnyValue is such a string.
func (d *jsonDecoder) readPassages(search *record.Search, key *reader.Key, anyValue raw, use attributeFunc) bool {
	kind, text := firstMember(bytestring.View(anyValue))
	if kind != plainKind || !isEscapedString(text) {
		return false
	}
	escaped := text[1 : len(text)-1]
	for i, sought := range search.Phrases {
		passage := d.scalar(raw(`"` + sought.Passage(escaped) + `"`))
		if sought.In(passage.Text) {
			use(key, passage)
		} else if search.Sieves[i].Passes(escaped) {
			use(key, d.value(anyValue)) // the escapes may hide the phrase
			break
		}
	}
	return true
}
