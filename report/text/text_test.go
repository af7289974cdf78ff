package text_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/text"
)

type summaryWithNote struct{}

func (summaryWithNote) Compose(p *document.Page) {
	p.Add(document.Summary{"3 traces · 12 spans · 4 model calls"}, document.Notes{Texts: []string{"To mend the cost, add --price-as gpt-4o."}})
}

func TestSummariesAndNotesBreakBetweenPhrasesOrWords(t *testing.T) {
	for width, want := range map[int]string{
		0:  "3 traces · 12 spans · 4 model calls\nTo mend the cost, add --price-as gpt-4o.\n",
		32: "3 traces · 12 spans\n  4 model calls\nTo mend the cost, add\n  --price-as gpt-4o.\n",
	} {
		var got strings.Builder
		if err := text.Write(&got, termtext.Style{Width: width}, summaryWithNote{}); err != nil || got.String() != want {
			t.Errorf("at width %d: %v\n%s", width, err, &got)
		}
	}
}
