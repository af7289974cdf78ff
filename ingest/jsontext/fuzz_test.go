package jsontext_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/jsontext"
)

// FuzzDivide spells a long text as @, so that small inputs are large enough to divide.
func FuzzDivide(f *testing.F) {
	f.Add(`[{"a":"@"},{"a":"\"]@\\"}, 1, {"b":["@"]}]`)
	f.Add(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"a":"@"},{"a":"@"}]}],"resource":{}}],"data":["@",[]]} after`)
	f.Add("{\n \"trace\": {\"spans\": [\n\"@\",\n{\"cut\": \"@")
	long := "<long>" + strings.Repeat("x", 200<<10)
	f.Fuzz(func(t *testing.T, short string) {
		if strings.Count(short, "@") > 6 || strings.IndexAny(short, "{[") != 0 {
			return
		}
		text := []byte(strings.ReplaceAll(short, "@", long))
		division, err := jsontext.New(nil).Divide(bytes.NewReader(text))
		if err != nil || division.Length > int64(len(text)) || !bytes.HasPrefix(text[division.Length:], division.Unread) {
			t.Fatalf("length %d of %d, %v", division.Length, len(text), err)
		}
		valid, found := json.Valid(text[:division.Length]), 0
		for _, piece := range division.Pieces {
			var block []byte
			for _, part := range piece.Parts {
				block = append(append(block, part.Literal...), text[part.Offset:][:part.Length]...)
			}
			found += bytes.Count(block, []byte("<long>"))
			if valid && !json.Valid(block) {
				t.Fatalf("a piece is not JSON: %s", strings.ReplaceAll(string(block), long, "@"))
			}
		}
		if want := bytes.Count(text[:division.Length], []byte("<long>")); valid && found < want {
			t.Fatalf("the pieces hold %d of %d texts", found, want)
		}
	})
}
