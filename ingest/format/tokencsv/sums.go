package tokencsv

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/csvscan"
	"github.com/tracewalk/tracewalk/model/record"
)

// A row is a sum of others if its counts equal those of the rows above it, or of those since
// the last sum, and it shows that it is no call itself. A label alone is not enough, since an
// agent may be called "sum". Equal counts alone are not, since 100 and 200 may be followed by 300.

// sumSigns are what a row shows of being a sum. They are the Payload of a row that has any.
type sumSigns uint8

const (
	// labelled says that a cell is a word such as "total".
	labelled sumSigns = 1 << iota
	// undescribed says that the row has no time and no model, though there is a column for one.
	// In a file with neither column, it has no text at all.
	undescribed
)

// isSumLabel reports whether a cell is a word for a sum, or begins or ends with one, as
// "Total tokens" and "planner Total" do.
func isSumLabel(cell string) bool {
	cell = strings.TrimSuffix(cell, ":")
	firstSpace := strings.IndexByte(cell, ' ')
	if firstSpace < 0 {
		return isSumWord(cell)
	}
	return isSumWord(cell[:firstSpace]) || isSumWord(cell[strings.LastIndexByte(cell, ' ')+1:])
}

// sumWords has each word at its length, so that a cell is compared with one at most.
var sumWords = [...]string{3: "sum", 5: "total", 6: "totals", 8: "subtotal"}

func isSumWord(word string) bool {
	return len(word) < len(sumWords) && sumWords[len(word)] != "" && strings.EqualFold(word, sumWords[len(word)])
}

// isPlainCall is a quick test that spares nearly every row the search for signs: it has a time,
// and no label. It passes over the names in its record, which matter only if its counts are a sum.
func (l *layout) isPlainCall(cells []string) (hasTime bool) {
	cells = cells[:min(len(cells), l.neededCells)]
	for _, i := range l.plainCallColumns {
		if i >= len(cells) {
			break
		}
		switch isMoment := l.columns[i].cells == momentCells; {
		case isMoment && startsWithDigit(cells[i]):
			hasTime = true
		case isMoment, isSumLabel(cells[i]):
			return false
		}
	}
	return hasTime
}

// sumSignsOf returns the signs of a row. It empties a label that stands where a time belongs.
func (l *layout) sumSignsOf(cells []string) (signs sumSigns) {
	if l.isPlainCall(cells) {
		return 0
	}
	var hasText, isDescribed bool
	for _, i := range l.labelColumns {
		if i >= min(len(cells), l.neededCells) {
			break
		}
		c := &l.columns[i]
		switch cell := cells[i]; {
		case cell == "":
		case c.cells == momentCells && hasDigit(cell):
			isDescribed = true
		case c.cells == momentCells && i == 0 && !scalar.IsBlank(cell) && csvscan.AllEmpty(cells[1:max(l.countColumn, 1)]):
			signs |= labelled // in any language
			cells[i] = ""
		case isSumLabel(cell):
			signs |= labelled
			if c.cells == momentCells {
				cells[i] = ""
			}
		default:
			hasText = true
			isDescribed = isDescribed || c.namesModel()
		}
	}
	if isDescribed {
		return signs
	}
	for i := l.neededCells; i < len(cells); i++ {
		c := &l.columns[i]
		if cells[i] != "" && (c.cells == momentCells || c.namesModel()) {
			return signs
		}
		hasText = hasText || cells[i] != "" && c.cells == textCells && c.Meaning.IsStored()
	}
	if l.describesCalls || l.namesCalls && !hasText && signs == 0 {
		signs |= undescribed
	}
	return signs
}

func hasDigit(cell string) bool {
	return startsWithDigit(cell) || strings.ContainsAny(cell, "0123456789")
}

// tally sums some rows.
type tally struct {
	rows          int
	input, output int64
}

func (t *tally) add(usage record.Usage) {
	t.rows++
	t.input += int64(usage.Input)
	t.output += int64(usage.Output)
}

// isGivenBy reports whether a row with these signs has the sum of the tally's rows. One that is
// undescribed may have only some of its columns summed.
func (t tally) isGivenBy(usage record.Usage, signs sumSigns) bool {
	input := int64(usage.Input)
	output := int64(usage.Output)
	if signs&undescribed == 0 {
		return t.rows > 1 && input == t.input && output == t.output
	}
	isTotalAlone := output == 0 && input == t.input+t.output
	sidesAgree := (input == t.input || input == 0) && (output == t.output || output == 0)
	return t.rows > 0 && usage.Tokens() > 0 && (sidesAgree || isTotalAlone)
}

// isMean reports whether a row has the mean of the tally's rows, rounded either way.
func (t tally) isMean(usage record.Usage) bool {
	rows := int64(t.rows)
	isNear := func(mean uint32, sum int64) bool { return max(int64(mean)*rows-sum, sum-int64(mean)*rows) < rows }
	return rows > 1 && isNear(usage.Input, t.input) && isNear(usage.Output, t.output)
}

// sumReducer leaves out the rows of a file that are the sums or the mean of others.
type sumReducer struct {
	file          reader.File
	all, sinceSum tally
	latestSigns   sumSigns // of the latest row that was counted

	first      record.Usage // of the first row that was counted
	firstSigns sumSigns
	belowFirst tally
}

func newSumReducer(file reader.File) reader.Reducer { return &sumReducer{file: file} }

var (
	unequalSum   = sumDoubt("{row is|rows are} left out as a total, but the rows above do not add up to it")
	sumOfOneRow  = sumDoubt("{row is|rows are} left out as the total of the one row above, but may be another call")
	meanOfRows   = sumDoubt("{row|rows} with no time or model is left out as the mean of the rows above, but may be another call")
	mayBeSum     = sumDoubt("{row|rows} with no time or model may be a total, but is counted, since the rows above do not add up to it")
	totalCounted = sumDoubt("the first row is counted as a call, but equals the sum of rows below it")
)

func sumDoubt(text string) record.Doubt {
	return record.Doubt{Kind: record.Assumed, Figures: record.OnUsage | record.OnCount, Text: text}
}

// Reduce implements reader.Reducer.
func (r *sumReducer) Reduce(d *reader.Draft, emit func(*record.Record)) {
	signs := r.signsOf(d)
	// To be undescribed says nothing where the calls are too.
	isLikeCalls := signs == undescribed && r.latestSigns == undescribed
	switch {
	case signs == 0, isLikeCalls:
	case r.all.isGivenBy(d.Usage, signs), r.sinceSum.isGivenBy(d.Usage, signs):
		if signs == undescribed && r.sinceSum.rows == 1 {
			r.file.Doubt(sumOfOneRow)
		}
		r.sinceSum = tally{}
		return
	case signs == undescribed && r.all.isMean(d.Usage):
		// A spreadsheet's average follows its total. With no total, it may be a call like the others.
		if r.sinceSum.rows > 0 {
			r.file.Doubt(meanOfRows)
		}
		return
	case signs == labelled|undescribed:
		// A total above its rows has nothing to be compared with yet.
		if r.all.rows > 0 && d.Usage.Tokens() > 0 {
			r.file.Doubt(unequalSum)
		}
		return
	case r.all.rows > 1 && d.Usage.Tokens() >= r.all.input+r.all.output && signs == undescribed:
		d.AddDoubt(r.file.Symbols, mayBeSum)
	}
	r.checkFirstRow(d.Usage, signs)
	r.latestSigns = signs
	r.all.add(d.Usage)
	r.sinceSum.add(d.Usage)
	emit(&d.Record)
}

// signsOf returns the signs of a row. It looks for a label among the names that isPlainCall passed over.
func (r *sumReducer) signsOf(d *reader.Draft) sumSigns {
	signs, _ := d.Payload.(sumSigns)
	mayBeSum := r.all.rows == 0 || r.all.input == int64(d.Usage.Input) || r.sinceSum.input == int64(d.Usage.Input)
	if signs != 0 || !mayBeSum || !d.Flags.Has(record.LedgerRow) {
		return signs
	}
	for _, name := range []record.Symbol{d.Name, d.Run, d.Session, d.Project, d.User, d.Agent, d.Tool, d.Service, d.Model, d.Provider} {
		if isSumLabel(r.file.Symbols.Text(name)) {
			return labelled
		}
	}
	return 0
}

// checkFirstRow raises a doubt if a first row that had to be counted turns out to be a sum.
func (r *sumReducer) checkFirstRow(usage record.Usage, signs sumSigns) {
	if r.all.rows == 0 {
		r.first = usage
		r.firstSigns = signs
		return
	}
	if r.firstSigns == 0 {
		return
	}
	r.belowFirst.add(usage)
	if r.belowFirst.rows > 1 && r.belowFirst.isGivenBy(r.first, r.firstSigns) {
		r.file.Doubt(totalCounted)
		r.firstSigns = 0
	}
}
