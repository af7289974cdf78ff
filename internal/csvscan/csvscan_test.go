package csvscan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSpecialBytesAgreesWithALoop(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for length := range 1000 {
		data := make([]byte, length%(windowSize+9))
		_, _ = random.Read(data)
		separator := ",;\t|"[length%4]
		var want uint64
		for i, c := range data[:min(len(data), windowSize)] {
			if c == separator || c <= '"' {
				want |= 1 << i
			}
		}
		if got := specialBytes(data, separator); got != want {
			t.Fatalf("%q: %b, want %b", data, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	long := strings.Repeat("x,", windowSize)
	for _, c := range []struct {
		row, rest string
		cells     []string
		unclosed  bool
	}{
		{row: "a, b ,\n", rest: "c", cells: []string{"a", "b", ""}},
		{row: "a,b ", cells: []string{"a", "b"}},
		{row: ` "a,""b""` + "\nc\" ,d\r", rest: "\n", cells: []string{"a,\"b\"\nc", "d"}},
		{row: `a,"b"`, cells: []string{"a", "b"}},
		{row: `"` + long + `",y` + "\n", cells: []string{long, "y"}},
		{row: "5\" disk,b\n", cells: []string{`5" disk`, "b"}},
		{row: "\"a,b\n", rest: `c,"d"`, cells: []string{`"a`, "b"}, unclosed: true},
	} {
		var row Row
		length := row.Split([]byte(c.row+c.rest), ',')
		if length != len(c.row) || !slices.Equal(row.Cells, c.cells) || row.Unclosed != c.unclosed {
			t.Errorf("%q: %d bytes, %+v", c.row, length, row)
		}
	}
}

func TestWholeRows(t *testing.T) {
	for _, c := range []struct{ whole, rest string }{
		{"", "a,b"},
		{"a\r", "b"},
		{"\"a\nb\",c\n", "d"},
		{"a\n", "b,\"c\n"},
		{"a\n", "\"b\nc\",\"d\n"},
		{"5\" disk\n", ""},
		{"\"a" + strings.Repeat("\n", maxQuotedLines+1), ""},
	} {
		if got := WholeRows([]byte(c.whole+c.rest), ','); got != len(c.whole) {
			t.Errorf("%q: %d, want %d", c.whole+c.rest, got, len(c.whole))
		}
	}
}
