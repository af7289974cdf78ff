package pyrepr_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/internal/pyrepr"
)

var conversions = map[string]string{
	`[{'title': "It's", 'next': None, 'ok': True, 'n': (1, -2e3)}]`: `[{"title":"It's","next":null,"ok":true,"n":[1,-2e3]}]`,
	`{'text': 'caf\xe9\nnow', 1: {'a', 'b'}, 'raw': b'x', 'e': {}}`: `{"text":"café\nnow","1":["a","b"],"raw":"x","e":{}}`,
	`Usage(prompt_tokens=3, details=Details(cached=0), rate=nan)`:   `{"prompt_tokens":3,"details":{"cached":0,"__class__":"Details"},"rate":"nan","__class__":"Usage"}`,
	`content='Q4' at=datetime.date(2026, 1, 2) kind=<Kind.A: 1>`:    `{"content":"Q4","at":"datetime.date(2026, 1, 2)","kind":"<Kind.A: 1>"}`,
}

func TestToJSON(t *testing.T) {
	for text, want := range conversions {
		if got, _ := pyrepr.ToJSON(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTextThatOnlyResemblesPythonIsRefused(t *testing.T) {
	for _, text := range []string{
		``, `[link] here`, `[x]`, `{name}`, `search(query='a')`, `Done(3)`, `Done('a')`, `x='a' is wrong`, `"Quoted"`, `['cut off`,
		`{'a': 1} and more`, `['a' 'b']`, `{'a': 1, 'b'}`, `A(`, `a=`, `a=[`, `[1, 2,]`, `['a', 0x1p2]`, strings.Repeat("[", 100_000),
	} {
		if got, ok := pyrepr.ToJSON(text); ok {
			t.Errorf("%.40q became %.40q", text, got)
		}
	}
}

func FuzzToJSON(f *testing.F) {
	for text := range conversions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, ok := pyrepr.ToJSON(text); ok && !json.Valid([]byte(got)) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
