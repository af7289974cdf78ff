package tokencsv

import (
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/digits"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// cellKind is what the cells of a column hold, as far as spreadsheets write it differently.
type cellKind uint8

const (
	textCells    cellKind = iota
	countCells            // whole numbers
	decimalCells          // costs and lengths of time
	momentCells           // times on the clock
)

func cellKindOf(f field.Field) cellKind {
	switch {
	case f.Meaning == field.Measured:
		return cellKindOfQuantity(f.Measure.Row().Quantity)
	case f.Meaning.IsCount():
		return countCells
	case f.Meaning.IsAmount():
		return decimalCells
	case f.Meaning.IsMoment():
		return momentCells
	}
	return textCells
}

func cellKindOfQuantity(quantity field.Quantity) cellKind {
	switch quantity {
	case field.Count:
		return countCells
	case field.Word:
		return textCells
	default:
		return decimalCells
	}
}

// standardText rewrites a cell from the way that a spreadsheet writes it.
func (l *layout) standardText(c *column, cell string) string {
	switch c.cells {
	case momentCells:
		return l.standardDate(c, cell)
	case decimalCells:
		return l.standardDecimal(cell)
	case countCells:
		// Where a comma may be the decimal mark, 2.000 is two thousand.
		if l.separator == ';' && strings.HasSuffix(cell, ".000") {
			return strings.ReplaceAll(cell, ".", "")
		}
	case textCells:
	}
	return cell
}

var decimalPoint = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnDuration,
	Text:    "{row has|rows have} milliseconds such as 1.500 between semicolons; the point is read as a decimal point",
}

// mayHaveThousandsPoint reports whether a cell has milliseconds that a spreadsheet with
// decimal commas may have written with their thousands marked.
func (l *layout) mayHaveThousandsPoint(c *column, cell string) bool {
	if l.separator != ';' || c.Meaning != field.Duration || c.Unit != time.Millisecond {
		return false
	}
	whole, rest, _ := strings.Cut(cell, ".")
	return len(rest) == 3 && len(whole) <= 3 && whole != "0"
}

// standardDecimal rewrites a number that has commas so that it has only a decimal point.
func (l *layout) standardDecimal(cell string) string {
	comma := strings.LastIndexByte(cell, ',')
	if comma < 0 {
		return cell
	}
	whole := cell[:comma]
	rest := cell[comma+1:]
	// "1,250" in a file of commas, "1,250.5" and "1,250,000" have no decimal comma.
	looksLikeThousands := l.separator == ',' && len(rest) == 3 && cell[0] != '0'
	if looksLikeThousands || strings.Contains(rest, ".") || strings.Contains(whole, ",") {
		return strings.ReplaceAll(cell, ",", "")
	}
	return strings.ReplaceAll(whole, ".", "") + "." + rest
}

// numberIn returns the number in a cell of a column that is not read, if it has one.
func (l *layout) numberIn(cell string) (float64, bool) {
	if number, isPlain := digits.Decimal(cell); isPlain {
		return number, startsWithDigit(cell)
	}
	if !looksLikeNumber(cell) {
		return 0, false
	}
	return scalar.Number(l.standardDecimal(cell))
}

// looksLikeNumber reports whether a cell has only a sign, digits, points and commas, and
// no more whole digits than a float holds. A longer run of digits is an id.
func looksLikeNumber(cell string) bool {
	const maxWholeLength = 16
	if !startsWithDigit(cell) && !strings.HasPrefix(cell, "-") {
		return false
	}
	inWholePart := true
	for i := 1; i < len(cell); i++ {
		if cell[i] == '.' || cell[i] == ',' {
			inWholePart = false
		} else if !digits.Is(cell[i]) || inWholePart && i >= maxWholeLength {
			return false
		}
	}
	return true
}

func startsWithDigit(cell string) bool { return cell != "" && digits.Is(cell[0]) }
