package tokencsv

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/csvscan"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
)

// countsPrefix turns a bare word such as "input" into the key of a token count.
const countsPrefix = "tokens."

// Sniff accepts text that has a header with a token column near its top.
func Sniff(head []byte, flow reader.Flow) reader.Syntax {
	if flow != reader.Ended {
		head = head[:csvscan.WholeLines(head)]
	}
	for line, rest := range csvscan.HeaderCandidates(head) {
		header := parseHeader(line)
		if header != nil && (!header.bareCounts || header.hasCountsIn(rest, flow)) {
			header.aboveHeader = true
			return header
		}
	}
	return nil
}

// parseHeader returns the layout that a line declares, or nil if it is no header. Of the
// separators that make a header of it, the one that gives the most columns wins.
func parseHeader(line []byte) *layout {
	var best *layout
	for separator, names := range csvscan.Splits(line) {
		l := newLayout(names, separator)
		if l != nil && (best == nil || len(l.columns) > len(best.columns)) {
			best = l
		}
	}
	return best
}

// newLayout returns the layout of columns with these names, or nil if they are no header.
func newLayout(names []string, separator byte) *layout {
	l := &layout{separator: separator, export: exportWith(names)}
	l.bareCounts = l.export == nil && namesBareCounts(names)
	keys := make([]string, len(names))
	fields := make([]field.Field, len(names))
	for i, name := range names {
		if l.bareCounts && bareField(name).Meaning.IsCount() {
			name = countsPrefix + name
		}
		keys[i] = name
		fields[i] = columnField(l.export.knownKey(name))
	}
	l.countColumn = slices.IndexFunc(fields, func(f field.Field) bool { return f.Meaning.IsWholeCount() })
	if l.countColumn < 0 || !hasKnownNames(keys, fields) {
		return nil
	}
	for i, identity := range count.NewRowColumns(keys, fields) {
		key := reader.NewKey(keys[i], fields[i])
		l.addColumn(column{Key: key, cells: cellKindOf(fields[i]), identity: identity})
	}
	return l
}

func (l *layout) addColumn(c column) {
	c.traits = field.TraitsOf(c.Text)
	isRowNumber := c.identity == count.RowColumn{}
	c.hasSafeNumbers = isRowNumber || c.traits.Classify("1", field.Number) == field.Safe
	followsSeal := slices.ContainsFunc(l.columns, func(earlier column) bool { return earlier.Meaning == field.Seal })
	c.isPlain = c.IsPlain() && !followsSeal
	if l.export != nil {
		if l.columnByName == nil {
			l.columnByName = map[string]int{}
		}
		l.columnByName[plainName(c.Text)] = len(l.columns)
	}
	if c.cells == textCells || c.cells == momentCells {
		l.labelColumns = append(l.labelColumns, len(l.columns))
	}
	if c.cells == textCells && !c.identity.InRecord || c.cells == momentCells {
		l.plainCallColumns = append(l.plainCallColumns, len(l.columns))
	}
	l.columns = append(l.columns, c)
	if c.Meaning.IsCount() {
		l.neededCells = len(l.columns)
	}
	l.describesCalls = l.describesCalls || c.cells == momentCells || c.namesModel()
	l.namesCalls = l.namesCalls || c.cells == textCells && c.Meaning.IsStored()
}

// hasKnownNames reports whether at least two columns have a meaning. They must not all be
// "tokens" or "usd", which also stand in a row of units.
func hasKnownNames(names []string, fields []field.Field) bool {
	known := 0
	units := 0
	for i, name := range names {
		if fields[i].Meaning == field.None {
			continue
		}
		known++
		if strings.EqualFold(name, "tokens") || strings.EqualFold(name, "usd") {
			units++
		}
	}
	return known > 1 && known > units
}

// columnField is what a column means. A piece of JSON or of a key=value line means nothing.
func columnField(name string) field.Field {
	if strings.ContainsAny(name, "=:{") {
		return field.Field{}
	}
	return field.Lookup(name)
}

// bareField is what a column means if its header leaves out the word for tokens. That does
// not go for "reasoning", which is as likely to be text, or "total", which may be dollars.
func bareField(name string) field.Field {
	if f := columnField(countsPrefix + name); f.Meaning != field.Reasoning && f.Meaning != field.TotalTokens {
		return f
	}
	return field.Field{}
}

// namesBareCounts reports whether a header has no token column, but has the likes of
// "input" and "output" beside an agent, or beside a model with a time or a run. With a
// model alone it may as well be a price list.
func namesBareCounts(names []string) bool {
	var has [field.Meanings]bool
	for _, name := range names {
		meaning := columnField(name).Meaning
		if meaning.IsWholeCount() {
			return false
		}
		has[meaning] = true
		has[bareField(name).Meaning] = true
	}
	hasModel := has[field.Model] || has[field.RequestModel]
	hasTime := has[field.Timestamp] || has[field.Start] || has[field.End]
	listsCalls := has[field.Agent] || hasModel && (hasTime || has[field.Run])
	return listsCalls && has[field.InputTokens] && has[field.OutputTokens]
}

// hasCountsIn reports whether the first rows have whole numbers as their input and output,
// but for the odd one. A list of prompts or of prices has not.
func (l *layout) hasCountsIn(rows []byte, flow reader.Flow) bool {
	const (
		sampleCells = 100
		oddOneIn    = 10
	)
	var row csvscan.Row
	var cells, notCounts int
	rows = rows[:l.Cut(rows, 0, flow)]
	for len(rows) > 0 && cells < sampleCells {
		rows = rows[row.Split(rows, l.separator):]
		for i, cell := range l.cellsUnderHeader(&row) {
			repeatsHeader := countsPrefix+cell == l.columns[i].Text
			if cell == "" || repeatsHeader || !l.columns[i].Meaning.IsWholeCount() {
				continue
			}
			cells++
			if _, err := scalar.Count(cell); err != nil {
				notCounts++
			}
		}
	}
	return cells > 0 && notCounts*oddOneIn <= cells
}

// cellsUnderHeader returns the cells of a row that have a column.
func (l *layout) cellsUnderHeader(row *csvscan.Row) []string {
	return row.Cells[:min(len(row.Cells), len(l.columns))]
}
