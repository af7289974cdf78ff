package report

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// tableDocument is a document of one table.
type tableDocument struct{ *document.Table }

func newTableDocument(columns ...document.Column) tableDocument {
	return tableDocument{&document.Table{Columns: columns}}
}

func (tableDocument) WriteJSON(*document.Page) {}

func (d tableDocument) drawn(t *testing.T, out Output) string {
	t.Helper()
	var text strings.Builder
	out.Writer = &text
	if err := out.write(d); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTableForms(t *testing.T) {
	table := newTableDocument(document.Column{Title: "Name", Shrinks: true}, document.Column{Title: "Empty"}, document.Column{Title: "Cost", Right: true})
	table.Add(termtext.Plain, "=検索|x", "", "-1")
	table.Add(termtext.Strong, "all", "", "12.50")
	for form, want := range map[Form]string{
		Text:     "Name      Cost\n=検索|x     -1\nall      12.50\n",
		CSV:      "Name,Empty,Cost\n'=検索|x,,-1\nall,,12.50\n",
		Markdown: "| Name | Empty | Cost |\n| --- | --- | --: |\n| =検索\\|x |  | -1 |\n| **all** |  | **12.50** |\n\n",
	} {
		expectText(t, table.drawn(t, Output{Form: form}), want)
	}
}

func TestANarrowTableDropsRankedColumnsAndThenCutsNames(t *testing.T) {
	table := newTableDocument(document.Column{Title: "Name", Shrinks: true}, document.Column{Title: "Note", Rank: 1}, document.Column{Title: "N"})
	table.Add(termtext.Plain, strings.Repeat("n", 30), "a remark", "7")
	for width, want := range map[int]string{40: strings.Repeat("n", 26) + "…  a remark  7\n", 23: strings.Repeat("n", 19) + "…  7\n"} {
		_, row, _ := strings.Cut(table.drawn(t, Output{Style: termtext.Style{Width: width}}), "\n")
		expectText(t, row, want)
	}
}
