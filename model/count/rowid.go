package count

import (
	"math"
	"strings"
	"time"
	"unicode"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A row of a token CSV has no id. It is known by what it says, not by how it is written,
// so that a copy which a spreadsheet has saved adds nothing. These are one call:
//
//	run_id,input_tokens,cached,score        Score;Cached;Run ID;Input Tokens
//	r,1200,true,0.50                        0,5;TRUE;r;1200
//
// Most values are taken from the row's record, where they are already in one form. Each
// other cell has a key, and the keys are summed, so the order of the columns does not matter.
// Recordings hold these ids, so their values must not change.
//
// Needed by: CSVs that Excel, LibreOffice or pandas has saved again.

// RowColumn is how a column of a CSV counts towards the ids of its rows.
type RowColumn struct {
	// InRecord says that RowID finds the column's value in the row's record, so that its
	// cell needs no key, provided that it could be read.
	InRecord bool
	name     record.Key // zero if the column is left out
}

// NewRowColumns describes the columns with these names, which mean these fields.
func NewRowColumns(names []string, fields []field.Field) []RowColumn {
	columns := make([]RowColumn, len(names))
	// Of several columns that give one fact, the record has only the one that ranks first.
	first := map[field.Field]int{}
	for i, f := range fields {
		columns[i].name = columnNameKey(names[i])
		if !isInRowID(f.Meaning) {
			continue
		}
		fact := field.Field{Meaning: f.Meaning, Measure: f.Measure}
		if rival, found := first[fact]; !found || f.Rank < fields[rival].Rank {
			first[fact] = i
		}
	}
	for _, i := range first {
		columns[i].InRecord = true
	}
	return columns
}

// columnNameKey stands for a column's name in any letter case and with any punctuation.
// It is zero for the row numbers that pandas adds.
func columnNameKey(name string) record.Key {
	if strings.HasPrefix(name, "Unnamed: ") {
		return 0
	}
	return record.KeyOf(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name))
}

// isInRowID reports whether RowID takes the value with this meaning from the record.
func isInRowID(m field.Meaning) bool {
	switch m {
	case field.Name, field.Run, field.Session, field.Project, field.User, field.Agent, field.Tool, field.Service,
		field.Model, field.RequestModel, field.Provider, field.Address, field.Finish,
		field.Duration, field.Cost, field.Measured:
		return true
	}
	return m.IsCount() || m.IsMoment()
}

// NumberKey is the key of a cell that holds a number. It leaves out the digits of a
// fraction that a spreadsheet would not save.
func (c *RowColumn) NumberKey(number float64) record.Key {
	const fiveDecimals = 1e5
	if math.Abs(number) < 1 {
		return c.cellKey(uint64(math.Float32bits(float32(number))))
	}
	return c.cellKey(math.Float64bits(math.Round(number * fiveDecimals)))
}

// TextKey is the key of a cell that is neither blank nor a number.
func (c *RowColumn) TextKey(cell string) record.Key {
	switch cell {
	case "TRUE", "True", "FALSE", "False":
		cell = strings.ToLower(cell)
	}
	return c.cellKey(uint64(record.KeyOf(cell)))
}

func (c *RowColumn) cellKey(value uint64) record.Key {
	if c.name == 0 {
		return 0
	}
	return c.name.With(value)
}

// RowValues are what a row says that has no place in its record.
type RowValues struct {
	Timestamp   int64 // a time that the row calls neither its start nor its end
	Duration    time.Duration
	TotalTokens uint32
	Cells       record.Key // the sum of the keys of the cells that are not in the record
}

// RowID returns the id of a row. The times and usage in r are as the row gave them.
func RowID(r *record.Record, values RowValues, symbols *record.Symbols) record.ID {
	usage := &r.Usage
	counts := (values.Cells + rowNamesKey(r, symbols)).With(
		joinHalves(usage.Input, usage.Output),
		joinHalves(usage.CacheRead, usage.CacheWrite+usage.CacheWriteHour),
		joinHalves(usage.Reasoning, values.TotalTokens))
	amounts := record.Key(values.Timestamp+3*r.Start+7*r.End).With(
		joinHalves(math.Float32bits(float32(values.Duration)), math.Float32bits(float32(r.Cost))),
		rowMeasuresKey(&r.Measures, symbols))
	return counts.With(uint64(amounts)).ID()
}

// rowNamesKey sums the keys of a row's names. Each has its own factor, which tells an
// agent from a user of the same name.
func rowNamesKey(r *record.Record, symbols *record.Symbols) record.Key {
	key := func(symbol record.Symbol) record.Key { return symbols.Key(symbol) } // unlike a method value, this is inlined
	sum := 3*key(r.Run) + 5*key(r.Agent) + 7*key(r.Model) + 9*key(r.FinishWord)
	rareNames := r.Name | r.Session | r.Project | r.User | r.Tool | r.Service | r.RequestModel | r.Provider | r.Address
	if rareNames == 0 {
		return sum
	}
	return sum + 11*key(r.Name) + 13*key(r.Session) + 15*key(r.Project) + 17*key(r.User) + 19*key(r.Tool) +
		21*key(r.Service) + 23*key(r.RequestModel) + 25*key(r.Provider) + 27*key(r.Address)
}

// rowMeasuresKey sums a row's measures, each times its own factor. A measure that the row
// lacks adds nothing, so a new row in the table of measures changes no other ids.
func rowMeasuresKey(measures *record.Measures, symbols *record.Symbols) (sum uint64) {
	for measure, amount := range measures.All() {
		sum += measureFactors[measure] * stableAmount(amount, measure.Row().Quantity, symbols)
	}
	return sum
}

// stableAmount returns a number for an amount that is the same in every run of the program.
func stableAmount(amount record.Amount, quantity field.Quantity, symbols *record.Symbols) uint64 {
	if quantity == field.Word {
		return uint64(symbols.Key(amount.Word()))
	}
	return uint64(amount)
}

var measureFactors = func() (factors [field.MeasureCount]uint64) {
	for measure := range field.MeasureCount {
		factors[measure] = measureFactor(measure.Row().Name)
	}
	return factors
}()

// measureFactor is the hash of a measure's name, except for three whose factors are fixed
// by the ids in existing recordings.
func measureFactor(name string) uint64 {
	switch name {
	case "load_time":
		return joinHalves(3, 0)
	case "prompt_time":
		return joinHalves(1, 0)
	case "generate_time":
		return 1
	}
	return uint64(record.KeyOf(name))
}

func joinHalves(high, low uint32) uint64 { return uint64(high)<<32 | uint64(low) }
