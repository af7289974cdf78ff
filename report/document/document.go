// Package document stands between the commands and the forms of output. A command
// says what it has to show, as a [Document], and each form draws that in its own way.
//
// A document is never held whole. A command adds blocks to a [Page], which hands each
// at once to the form's [Drawer], and long lists are made on every core as they are
// written.
//
//   - blocks.go, table.go, tree.go and transcript.go declare the kinds of block.
//   - page.go has the Page, and parallel.go divides its work among the cores.
package document

// Document is a command's result, in the three shapes that the forms are drawn from.
type Document interface {
	Composer
	// Records returns the result as one flat table, for a spreadsheet.
	Records() Records
	// WriteJSON writes the result in the command's own JSON shape.
	WriteJSON(p *Page)
}

// Composer is something that a person can read.
type Composer interface {
	// Compose adds its blocks to the page, in order.
	Compose(p *Page)
}

// Records is a table for a machine, with every value in full.
type Records struct {
	Titles []string
	// Rows calls write for each row, on p or on a page that p hands out.
	Rows func(p *Page, write RowWriter)
}

// RowWriter writes a row of raw text to a page. It may overwrite the cells.
type RowWriter func(p *Page, cells []string)

// Drawer is a form of output for people. It has a method for each kind of block, so
// that a form which lacks one does not compile. It is called on several goroutines.
type Drawer interface {
	Medium() Medium

	Heading(*Page, Heading)
	Paragraph(*Page, Paragraph)
	Gap(*Page)
	Divider(*Page)
	Summary(*Page, Summary)
	Facts(*Page, Facts)
	Notes(*Page, Notes)
	Table(*Page, Table)
	Breakdown(*Page, Breakdown)
	Checklist(*Page, Checklist)
	Tree(*Page, Tree)
	Transcript(*Page, Transcript)
	Histogram(*Page, Histogram)
	Plot(*Page, Plot)
	Stack(*Page, Stack)
}

// Medium is all that a command knows about where its blocks go.
type Medium struct {
	Audience Audience
	Width    int // terminal cells in a line, or 0 for no limit
	// Folds says that long blocks are folded until the reader opens them, so that a report
	// may add all that it has.
	Folds bool
}

// Audience says who reads a document, which decides how much of a trace it may show.
type Audience uint8

// The audiences.
const (
	Anyone Audience = iota // as a restriction: none
	Owner                  // the user, who may see titles and error messages
	Others                 // whoever the output is passed on to
)
