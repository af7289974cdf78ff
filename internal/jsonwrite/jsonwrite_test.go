package jsonwrite_test

import (
	"math"
	"testing"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
)

func TestTokensAreWrittenAsTheLibraryWould(t *testing.T) {
	for _, number := range []float64{0, 1, -2.5, 1e-6, 9.9e-7, 1.5e-12, 1e21, 123456789.125, math.MaxFloat64} {
		for _, text := range []string{"", "plain {", `"\`, "é\x1b\u009b\u202e\xff<"} {
			var got, want jsonwrite.Buffer
			got.BeginObject()
			got.Key("a").Float(number)
			got.EscapedKey("b" + text).BeginArray()
			got.Text(text)
			got.Int(-3)
			got.Bool(true)
			got.Null()
			got.EndArray()
			got.EndObject()
			want.Value(map[string]any{"a": number, "b" + text: []any{text, -3, true, nil}})
			if string(got) != string(want) {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestWhatATerminalWouldObeyIsEscaped(t *testing.T) {
	got := string(jsonwrite.AppendQuoted(nil, "é<\x1b\x7f\u009b\u202e"))
	if want := `"é<\u001b\u007f\u009b\u202e"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMembersJoinTheOpenObject(t *testing.T) {
	var b jsonwrite.Buffer
	b.BeginObject()
	b.Key("nan").Float(math.NaN())
	for _, object := range []any{struct{}{}, struct{ A int }{1}} {
		if err := b.Members(object); err != nil {
			t.Fatal(err)
		}
	}
	b.EndObject()
	if want := `{"nan":null,"A":1}`; string(b) != want {
		t.Errorf("got %s, want %s", b, want)
	}
}
