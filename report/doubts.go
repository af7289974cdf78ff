package report

import (
	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/wording"
)

// addDoubts adds a line for each doubt. It belongs under the totals that they bear on.
func addDoubts(p *document.Page, doubts record.Doubts) {
	for _, doubt := range doubts {
		p.Add(document.Paragraph(wording.DoubtLine(doubt)))
	}
}

// writeDoubts writes the member "doubts", which is a list even if there are none.
func writeDoubts(b *jsonwrite.Buffer, doubts record.Doubts) {
	b.Key("doubts").BeginArray()
	for _, doubt := range doubts {
		writeObject(b, []member{
			{"kind", textValue(doubt.Kind.String())},
			{"count", wholeValue(doubt.Count)},
			{"message", textValue(wording.Doubt(doubt))},
		})
	}
	b.EndArray()
}
