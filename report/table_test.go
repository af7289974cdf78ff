package report

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/report/termtext"
)

func TestTableForms(t *testing.T) {
	table := Table{Columns: []Column{{Title: "Name", Shrinks: true}, {Title: "Empty"}, {Title: "Cost", Right: true}}}
	table.Add("=検索|x", "", "-1")
	table.AddToned(termtext.Strong, "all", "", "12.50")
	for form, want := range map[Form]string{
		Text:     "Name      Cost\n=検索|x     -1\nall      12.50\n",
		CSV:      "Name,Empty,Cost\n'=検索|x,,-1\nall,,12.50\n",
		Markdown: "| Name | Empty | Cost |\n| --- | --- | --: |\n| =検索\\|x |  | -1 |\n| **all** |  | **12.50** |\n",
	} {
		var out strings.Builder
		if err := table.Write(Output{Writer: &out, Form: form}); err != nil {
			t.Fatal(err)
		}
		expectText(t, out.String(), want)
	}
}

func TestANarrowTableDropsSpareColumnsAndThenCutsNames(t *testing.T) {
	table := Table{Columns: []Column{{Title: "Name", Shrinks: true}, {Title: "Note", Spare: 1}, {Title: "N"}}}
	table.Add(strings.Repeat("n", 30), "a remark", "7")
	expectText(t, table.Lines(termtext.Style{Width: 40})[1], strings.Repeat("n", 26)+"…  a remark  7")
	expectText(t, table.Lines(termtext.Style{Width: 23})[1], strings.Repeat("n", 19)+"…  7")
}
