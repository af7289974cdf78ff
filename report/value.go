package report

import (
	"math"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/report/wording"
)

// value is one value of a record, which JSON and CSV each write in their own way.
// The zero value is null. It is kept to four words, so that it stays in registers.
type value struct {
	kind  valueKind
	text  string
	whole int64 // also a flag as 0 or 1, a time in Unix nanoseconds, or the bits of a number
}

type valueKind uint8

const (
	nullKind valueKind = iota
	textKind
	wholeKind
	numberKind
	flagKind
	timeKind
)

func textValue(text string) value { return value{kind: textKind, text: text} }

func textOrNull(text string) value {
	return valueIf(text != "", textValue(text))
}

func wholeValue[N wording.Integer](n N) value { return value{kind: wholeKind, whole: int64(n)} }

func numberValue(number float64) value {
	return value{kind: numberKind, whole: int64(math.Float64bits(number))}
}

func (v value) number() float64 { return math.Float64frombits(uint64(v.whole)) }

func millisecondsValue(d time.Duration) value { return numberValue(wording.Milliseconds(d)) }

func timeValue(at int64) value { return value{kind: timeKind, whole: at} }

func flagValue(set bool) value {
	if set {
		return value{kind: flagKind, whole: 1}
	}
	return value{kind: flagKind}
}

func (v value) isZero() bool { return v.text == "" && v.whole == 0 }

func (v value) writeJSON(b *jsonwrite.Buffer) {
	switch v.kind {
	case nullKind:
		b.Null()
	case textKind:
		b.Text(v.text)
	case wholeKind:
		b.Int(v.whole)
	case numberKind:
		b.Float(v.number())
	case flagKind:
		b.Bool(v.whole != 0)
	case timeKind:
		b.Raw(`"`)
		*b = time.Unix(0, v.whole).AppendFormat(*b, wording.MachineLayout)
		b.Append(`"`)
	}
}

// cell is the value as CSV has it.
func (v value) cell() string {
	switch v.kind {
	case wholeKind:
		return strconv.FormatInt(v.whole, 10)
	case numberKind:
		return wording.Unrounded(v.number())
	case flagKind:
		return strconv.FormatBool(v.whole != 0)
	case timeKind:
		return wording.MachineTime(v.whole)
	default:
		return v.text
	}
}

// member is a value with its key in JSON, which is also its title in CSV.
type member struct {
	key string
	value
}

// writeMembers writes members into the object that is open.
func writeMembers(b *jsonwrite.Buffer, members ...member) {
	for _, m := range members {
		m.writeJSON(b.Key(m.key))
	}
}

func writeObject(b *jsonwrite.Buffer, members []member) {
	b.BeginObject()
	writeMembers(b, members...)
	b.EndObject()
}

// writeUnlessZero writes a member that is left out when it has nothing to say.
func writeUnlessZero(b *jsonwrite.Buffer, key string, v value) {
	if !v.isZero() {
		v.writeJSON(b.Key(key))
	}
}

// toMicroseconds rounds away the noise of seconds that were kept in 32 bits.
func toMicroseconds(seconds float64) float64 { return math.Round(seconds*1e6) / 1e6 }

func keysOf(members []member) []string {
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.key
	}
	return keys
}

func appendCells(cells []string, members []member) []string {
	for _, m := range members {
		cells = append(cells, m.cell())
	}
	return cells
}

// valueIf returns null for a value that is not known.
func valueIf(isKnown bool, v value) value {
	if !isKnown {
		return value{}
	}
	return v
}

func momentValue(at time.Time) value { return valueIf(!at.IsZero(), timeValue(at.UnixNano())) }
