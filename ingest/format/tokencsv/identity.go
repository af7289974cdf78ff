package tokencsv

import (
	"math"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A row is known by what it says, not by how it is written, so that a copy which a
// spreadsheet has saved adds nothing to the original.

// columnKey stands for a column under any spelling of its name. It is zero for the
// row numbers that pandas adds.
func columnKey(name string) record.Key {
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

// cellKey is for a cell whose value is not in the record. A row's are summed, so their order is of no account.
func (l *layout) cellKey(c *column, cell string) record.Key {
	if c.key == 0 || reader.IsBlank(cell) {
		return 0
	}
	if cell[0]-'0' <= 9 || cell[0] == '-' {
		if number, ok := l.number(cell); ok {
			return c.key.With(rounded(number))
		}
	}
	if cell == "TRUE" || cell == "True" || cell == "FALSE" || cell == "False" {
		cell = strings.ToLower(cell)
	}
	return c.key.With(uint64(record.KeyOf(cell)))
}

// number reads a cell that has only a number, with no more digits than a float holds.
func (l *layout) number(cell string) (float64, bool) {
	const digits = 15
	point := false
	for i := range len(cell) {
		switch c := cell[i]; {
		case c == '.' || c == ',':
			point = true
		case c-'0' > 9 && (i > 0 || c != '-'), i > digits && !point:
			return 0, false
		}
	}
	return reader.Number(l.decimal(cell))
}

// rounded keeps of a fraction no more digits than a spreadsheet saves.
func rounded(number float64) uint64 {
	if math.Abs(number) < 1 {
		return uint64(math.Float32bits(float32(number)))
	}
	return math.Float64bits(math.Round(number * 1e5))
}

// isInRecord reports whether rowID finds a value with this meaning in the row's record.
func isInRecord(c *column) bool {
	m := c.Meaning
	if m == field.Measured {
		return c.Measure <= field.GenerateTime
	}
	return m.IsCount() || m.IsMoment() || m.IsAmount() && m != field.InputCost && m != field.OutputCost ||
		m >= field.Run && m <= field.Address || m == field.Name || m == field.Finish
}

// markInRecord marks the columns whose values the record has. Of several with one
// meaning, that is only the one which outranks the others.
func markInRecord(columns []column) {
	best := map[field.Field]*column{}
	for i := range columns {
		c := &columns[i]
		fact := field.Field{Meaning: c.Meaning, Measure: c.Measure}
		if isInRecord(c) && (best[fact] == nil || c.Rank < best[fact].Rank) {
			best[fact] = c
		}
	}
	for _, c := range best {
		c.inRecord = true
	}
}

// rowID joins the sum of a row's cell keys with the values in its record.
func rowID(cells record.Key, s *reader.Builder, symbols *record.Symbols) record.ID {
	// A factor for each name tells an agent from a user of the same name.
	key := symbols.Key
	cells += key(s.Run)*3 + key(s.Agent)*5 + key(s.Model)*7 + key(s.FinishWord)*9
	if s.Name|s.Session|s.Project|s.User|s.Tool|s.Service|s.RequestModel|s.Provider|s.Address != 0 {
		cells += key(s.Name)*11 + key(s.Session)*13 + key(s.Project)*15 + key(s.User)*17 + key(s.Tool)*19 +
			key(s.Service)*21 + key(s.RequestModel)*23 + key(s.Provider)*25 + key(s.Address)*27
	}
	pair := func(a, b uint32) uint64 { return uint64(a)<<32 | uint64(b) }
	u, bits := &s.Usage, math.Float32bits
	counts := cells.With(pair(u.Input, u.Output), pair(u.CacheRead, u.CacheWrite+u.CacheWriteHour), pair(u.Reasoning, s.Total))
	times := record.Key(s.Timestamp+3*s.Start+7*s.End).With(
		pair(bits(float32(s.Duration)), bits(float32(s.Cost))), pair(bits(s.Measures[field.PromptTime].Seconds())+3*bits(s.Measures[field.LoadTime].Seconds()), bits(s.Measures[field.GenerateTime].Seconds())))
	return counts.With(uint64(times)).ID()
}
