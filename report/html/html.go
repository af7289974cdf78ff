// Package html draws a document as one web page, for a colleague who has no terminal. The page
// loads nothing and runs no script. All text goes through html/template, which escapes it.
//
// page.html has a template for each kind of block, and page.css their looks. Each Go file
// shapes one kind of block for its template.
package html

import (
	_ "embed"
	"html/template"
	"io"
	"strconv"
	"sync"

	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

var (
	//go:embed page.html
	pageTemplates string
	//go:embed page.css
	styleSheet string
)

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"tone":    func(tone termtext.Tone) string { return toneClasses[tone] },
		"percent": percent,
		"styles":  func() template.CSS { return template.CSS(styleSheet) },
	}
	return template.Must(template.New("page").Funcs(functions).Parse(pageTemplates))
})

var toneClasses = [...]string{
	termtext.Plain: "plain", termtext.Muted: "muted", termtext.Strong: "strong", termtext.Accent: "accent",
	termtext.Good: "good", termtext.Warning: "warning", termtext.Error: "error",
}

// percent spells a share, of which 1 is the whole, as a length.
func percent(share float64) string {
	return strconv.FormatFloat(100*min(max(share, 0), 1), 'f', 2, 64) + "%"
}

// Disclosure is how much private text a page holds, which it says at its top.
type Disclosure struct {
	Content bool // prompts, answers and tool results
	Fields  bool // only the private fields that the user named
}

// Write writes a document as a web page.
func Write(w io.Writer, disclosure Disclosure, d document.Composer) error {
	return document.Write(w, drawer{}, func(p *document.Page) {
		draw(p, "begin", disclosure)
		d.Compose(p)
		draw(p, "end", nil)
	})
}

func draw(p *document.Page, name string, data any) {
	p.Fail(templates().ExecuteTemplate(p, name, data))
}

type drawer struct{}

func (drawer) Medium() document.Medium {
	return document.Medium{Audience: document.Others, Folds: true}
}

func (drawer) Heading(p *document.Page, heading document.Heading) { draw(p, "heading", heading) }

func (drawer) Paragraph(p *document.Page, paragraph document.Paragraph) {
	draw(p, "paragraph", paragraph)
}

// Gap draws nothing, since blocks have their own margins.
func (drawer) Gap(*document.Page) {}

func (drawer) Divider(p *document.Page) { draw(p, "divider", nil) }

func (drawer) Summary(p *document.Page, summary document.Summary) { draw(p, "summary", summary) }

func (drawer) Facts(p *document.Page, facts document.Facts) { draw(p, "facts", facts) }

func (drawer) Notes(p *document.Page, notes document.Notes) {
	for _, note := range notes.Texts {
		draw(p, "paragraph", termtext.Badge{Text: termtext.Line(note), Tone: termtext.Muted})
	}
}
