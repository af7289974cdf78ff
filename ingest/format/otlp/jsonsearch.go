package otlp

import (
	"bytes"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/record"
)

// isEscapedString reports whether a JSON value is a string that must be unescaped to be read.
func isEscapedString(text raw) bool {
	return len(text) > 0 && text[0] == '"' && bytes.IndexByte(text, '\\') >= 0
}

// readPassages gives, in place of a string that is only searched, a passage of it for each phrase
// that it has. To unescape all of a prompt would take as long as the rest of the load.
func (d *jsonDecoder) readPassages(search *record.Search, key *reader.Key, text raw, use attributeFunc) {
	escaped := bytestring.View(text[1 : len(text)-1])
	for i, sought := range search.Phrases {
		passage := d.scalar(raw(`"` + sought.Passage(escaped) + `"`))
		if sought.In(passage.Text) {
			use(key, passage)
		} else if search.Sieves[i].Passes(escaped) {
			use(key, d.scalar(text)) // the escapes may hide the phrase
			return
		}
	}
}
