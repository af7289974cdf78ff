package report

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/report/wording"
)

// object is a JSON object being written, for lines that come by the million, where
// reflection would take longer than reading them did. Keys need no escaping.
type object []byte

func openObject(after []byte) object { return append(after, '{') }

func (o *object) close() []byte { return append(*o, '}') }

func (o *object) key(key string) {
	if (*o)[len(*o)-1] != '{' {
		*o = append(*o, ',')
	}
	*o = append(append(append(*o, '"'), key...), '"', ':')
}

func (o *object) raw(key, value string) {
	o.key(key)
	*o = append(*o, value...)
}

func (o *object) text(key, value string) {
	o.key(key)
	*o = AppendQuoted(*o, value)
}

func (o *object) whole(key string, value int64) {
	o.key(key)
	*o = strconv.AppendInt(*o, value, 10)
}

func (o *object) number(key string, value float64) {
	if size := math.Abs(value); size == 0 || size >= 1e-6 && size < 1e21 {
		o.key(key)
		*o = strconv.AppendFloat(*o, value, 'f', -1, 64)
	} else {
		o.any(key, value) // with an exponent
	}
}

func (o *object) any(key string, value any) {
	o.key(key)
	*o = AppendJSON(*o, value)
}

func (o *object) textOrNull(key, value string) {
	if value == "" {
		o.raw(key, "null")
	} else {
		o.text(key, value)
	}
}

// optional writes a member only if its value is not zero.
type optional struct{ *object }

func (o optional) text(key, value string) {
	if value != "" {
		o.object.text(key, value)
	}
}

func (o optional) whole(key string, value int64) {
	if value != 0 {
		o.object.whole(key, value)
	}
}

func (o optional) number(key string, value float64) {
	if value != 0 {
		o.object.number(key, value)
	}
}

func (o optional) flag(key string, value bool) {
	if value {
		o.raw(key, "true")
	}
}

// time writes Unix nanoseconds as MachineTime does.
func (o optional) time(key string, at int64) {
	if at != 0 {
		o.raw(key, `"`)
		*o.object = append(time.Unix(0, at).AppendFormat(*o.object, wording.MachineLayout), '"')
	}
}

// standsForItself marks the bytes that need no thought inside a JSON string.
var standsForItself = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// AppendQuoted appends text as a JSON string that is safe for a terminal.
func AppendQuoted(dst []byte, text string) []byte {
	for i := range len(text) {
		if !standsForItself[text[i]] {
			return AppendJSON(dst, text)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}

// AppendJSON appends a value as every command writes it: safe for a terminal.
func AppendJSON(dst []byte, value any) []byte {
	buffer := bytes.NewBuffer(dst)
	if writeJSONLine(buffer, value) != nil {
		return append(dst, "null"...) // such as Python's NaN, which is no JSON
	}
	return buffer.Bytes()[:buffer.Len()-1]
}
