package tokencsv

import (
	"math"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
)

// A row is known by what it says, not by how it is written, so that a copy which a
// spreadsheet has saved adds nothing to the original.

// columnKey stands for a column under any spelling of its name. It is zero for the
// row numbers that pandas adds.
func columnKey(name string, f field.Field) model.Key {
	switch {
	case f.Meaning != field.None:
		return model.Key(f.Meaning)
	case strings.HasPrefix(name, "Unnamed: "):
		return 0
	}
	return model.KeyOf(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name))
}

// cellKey is for a cell whose value is not in the record. A row's are summed, so their order is of no account.
func (l *layout) cellKey(c *column, cell string) model.Key {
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
	return c.key.With(uint64(model.KeyOf(cell)))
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

// rounded keeps of a fraction about as many digits as a spreadsheet saves.
func rounded(number float64) uint64 {
	if number != math.Trunc(number) {
		number = float64(float32(number))
	}
	return math.Float64bits(number)
}

// isInRecord reports whether rowID finds the value of a column in the row's record.
func isInRecord(m field.Meaning) bool {
	return m.IsCount() || m.IsMoment() || m.IsAmount() || m >= field.Run && m <= field.Address || m == field.Name || m == field.Finish
}

// rowID joins the sum of a row's cell keys with the values in its record.
func rowID(cells model.Key, s *reader.Builder, symbols *model.Symbols) model.ID {
	add := func(value uint64) { cells = ((cells<<27 | cells>>37) ^ model.Key(value)) * 0x9E3779B97F4A7C15 }
	pair := func(a, b uint32) { add(uint64(a)<<32 | uint64(b)) }
	for _, symbol := range [...]model.Symbol{
		s.Name, s.Run, s.Session, s.Project, s.User, s.Agent, s.Tool, s.Service, s.Model, s.RequestModel, s.Provider, s.Address, s.FinishWord,
	} {
		if cells++; symbol != 0 {
			add(uint64(symbols.Key(symbol)))
		}
	}
	u, bits := &s.Usage, math.Float32bits
	add(uint64(s.Timestamp + 3*s.Start + 7*s.End))
	pair(u.Input, u.Output)
	pair(u.CacheRead, u.CacheWrite+u.CacheWriteHour)
	pair(u.Reasoning, s.Total)
	pair(bits(float32(s.Duration)), bits(float32(s.Cost)))
	pair(bits(s.Timing.Prompt+s.Timing.Load), bits(s.Timing.Generate))
	return cells.With(0).ID()
}
