package redact

import (
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tracewalk/tracewalk/model/record"
)

// view returns bytes as a string for as long as they last.
func view(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// key begins an attribute, up to its value. The key needs no escaping.
func (e *Encoder) key(key, valueKey string) {
	e.item(`{"key":"`)
	e.out = append(append(append(e.out, key...), `","value":{`...), valueKey...)
}

func (e *Encoder) text(key, value string) {
	if value != "" {
		e.key(key, `"stringValue":`)
		e.quoted(value)
		e.raw("}}")
	}
}

func (e *Encoder) label(key string, symbol record.Symbol) {
	if symbol != 0 {
		e.text(key, e.symbols.Text(symbol))
	}
}

func (e *Encoder) whole(key string, value int64) {
	e.key(key, `"intValue":"`)
	e.out = append(strconv.AppendInt(e.out, value, 10), `"}}`...)
}

func (e *Encoder) fraction(key string, value float64, bits int) {
	e.key(key, `"doubleValue":`)
	e.out = append(strconv.AppendFloat(e.out, value, 'g', -1, bits), "}}"...)
}

// number writes the text of a number as the type that fits it.
func (e *Encoder) number(key, text string) {
	if !strings.Contains(text, ".") {
		if value, err := strconv.ParseInt(text, 10, 64); err == nil {
			e.whole(key, value)
			return
		}
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
		e.fraction(key, value, 64)
	} else {
		e.text(key, text)
	}
}
