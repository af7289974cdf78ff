package report

import (
	"io"

	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/csv"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/html"
	"github.com/tracewalk/tracewalk/report/markdown"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/text"
)

// Output is where and how a command writes its result.
type Output struct {
	io.Writer
	Form    Form
	Style   termtext.Style
	Privacy privacy.Policy
	// MaxChars is how much of each message is shown, where content is.
	MaxChars MaxChars
	// AllSpans keeps the spans that only pass work on, in a tree that is mostly such spans.
	AllSpans bool
}

// Form is the shape of a command's output. To add one, name it here and give it a row below.
type Form uint8

// The forms of output. All but Text are made to be passed on.
const (
	Text Form = iota
	JSON
	CSV
	Markdown
	HTML

	// FormCount is the number of forms.
	FormCount
)

var forms = [FormCount]FormRow{
	Text: {Name: "text", ForPeople: true, DrawsCharts: true, write: func(out Output, d document.Document) error {
		return text.Write(out.Writer, out.Style, d)
	}},
	JSON: {Name: "JSON", write: func(out Output, d document.Document) error {
		return document.Write(out.Writer, nil, d.WriteJSON)
	}},
	CSV: {Name: "CSV", write: func(out Output, d document.Document) error {
		return csv.Write(out.Writer, d.Records())
	}},
	Markdown: {Name: "Markdown", ForPeople: true, write: func(out Output, d document.Document) error {
		return markdown.Write(out.Writer, d)
	}},
	HTML: {Name: "HTML", ForPeople: true, DrawsCharts: true, write: func(out Output, d document.Document) error {
		return html.Write(out.Writer, html.Disclosure{Content: out.Privacy.Content, Fields: out.Privacy.Reveals()}, d)
	}},
}

// FormRow declares a form.
type FormRow struct {
	// Name, in lower case, is the flag that asks for the form.
	Name string
	// ForPeople says that the form draws a document's blocks, which include findings.
	ForPeople bool
	// DrawsCharts says that stats has charts in this form without being asked.
	DrawsCharts bool

	write func(Output, document.Document) error
}

// Row returns the declaration of the form.
func (f Form) Row() FormRow { return forms[f] }

func (out Output) write(d document.Document) error { return forms[out.Form].write(out, d) }

// TextFrame is the room that charts have in plain text.
func TextFrame(style termtext.Style) stats.Frame { return text.ChartFrame(style) }

// withoutRecords is embedded by a document that is no table, and whose command has no --csv.
type withoutRecords struct{}

func (withoutRecords) Records() document.Records {
	return document.Records{Rows: func(*document.Page, document.RowWriter) {}}
}

// Mask returns what hides the private parts of names in this output. It is nil for plain
// text, which is for the user's own eyes.
func (out Output) Mask() *record.Mask {
	if out.Form == Text {
		return nil
	}
	return out.Privacy.Mask()
}
