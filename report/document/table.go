package document

import (
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
)

// Table is rows of raw text, which each form escapes. A row may lack its last cells.
type Table struct {
	Columns []Column
	Rows    [][]Cell
	// Minor marks a short list that the heading above it explains, so that a form may
	// indent it and leave out the titles.
	Minor bool
}

// Column declares a column for every form.
type Column struct {
	Title string
	// LongTitle replaces Title in a Breakdown, in a form that has room for it.
	LongTitle string
	Right     bool // aligned to the right, as numbers are
	// Shrinks lets the values be cut short in a narrow terminal.
	Shrinks bool
	// Readable is, in a Breakdown, the width to which the values are cut before any column is
	// left out. With 0, they are cut only once all that may be left out are.
	Readable int
	// Rank says which columns are left out of a narrow terminal: the highest first, and never 0.
	Rank int
	// Bar marks a column that draws the Share of its cells, which another column gives in figures.
	Bar bool
	// Tone is that of a Tree's figures. In a table, each cell has its own.
	Tone termtext.Tone
}

// Cell is one value in a table.
type Cell struct {
	Text   string
	Tone   termtext.Tone
	Indent int     // levels, where the rows form a tree
	Share  float64 // in a Bar column, what Text draws; 1 is the whole
}

// Add appends a row whose cells share a tone.
func (t *Table) Add(tone termtext.Tone, texts ...string) {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i] = Cell{Text: text, Tone: tone}
	}
	t.Rows = append(t.Rows, row)
}

// Records returns the titles and the text of the cells.
func (t Table) Records() Records {
	titles := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		titles[i] = column.Title
	}
	return Records{Titles: titles, Rows: func(p *Page, write RowWriter) {
		for _, row := range t.Rows {
			texts := make([]string, len(t.Columns))
			for i, cell := range row {
				texts[i] = cell.Text
			}
			write(p, texts)
		}
	}}
}

// Breakdown is a wide table of figures by group, whose rows are all whole. A form
// leaves out the columns that have no figure.
type Breakdown struct {
	Table
	Keys int // how many of the first columns name the group
}

// Checklist is the outcome of some checks.
type Checklist struct {
	// Titles are those of a check's four fields, for a form that sets them in a table.
	Titles [4]string
	Checks []Check
	Tally  string // counts the outcomes
}

// Check is one item of a Checklist. Subject and Finding are raw text.
type Check struct {
	Outcome termtext.Badge
	Subject string
	Finding string
	// Examples has a name in its first column and a value in its second.
	Examples Table
}

// Table returns the checklist with a row for each check.
func (c Checklist) Table() *Table {
	table := new(Table)
	for _, title := range c.Titles {
		table.Columns = append(table.Columns, Column{Title: title})
	}
	for _, check := range c.Checks {
		var examples []string
		for _, row := range check.Examples.Rows {
			examples = append(examples, row[0].Text+" ("+row[1].Text+")")
		}
		table.Add(termtext.Plain, check.Outcome.Text, check.Subject, check.Finding, strings.Join(examples, ", "))
	}
	return table
}

// Compose lets a table be written by itself.
func (t Table) Compose(p *Page) { p.Add(t) }

// Compose lets a breakdown be written by itself.
func (b Breakdown) Compose(p *Page) { p.Add(b) }
