package jsontext_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// numbered reads any object with a member "n".
var numbered = jsontext.New([]*reader.Format{{
	Keys:   []string{"n"},
	Decode: func(b *reader.Batch, record *fastjson.Value) { b.AddPayload(record.GetInt("n")) },
}})

func decode(blocks ...string) (records []any, faults []string) {
	batch := reader.NewBatch(record.NewSymbols(), false)
	for _, block := range blocks {
		decoded, _ := batch.Decode(numbered, []byte(block), reader.Decoded{})
		for _, draft := range decoded.Drafts {
			records = append(records, draft.Payload)
		}
		for _, fault := range decoded.Faults {
			faults = append(faults, fault.Cause)
		}
	}
	return records, faults
}

var cases = map[string]struct{ text, want string }{
	"lines":                   {"{\"n\":1}\r\r\n\n{\"n\":2}\n", "[1 2] []"},
	"back to back":            {"{\"n\":1}{\"n\":2} {\n \"n\": 3\n}\n", "[1 2 3] []"},
	"an array":                {"[\n{\n\"n\": 1\n},\n[{\"n\": 2}]\n]\n", "[1 2] []"},
	"a page":                  {`{"data": [{"n": 1}], "meta": {"n": 9}}` + "\n", "[1] []"},
	"commas between lines":    {"{\"n\":1},\n{\"n\":2},\nend\n", "[1 2] []"},
	"among prints":            {"Results:\n{\n  \"n\": 1\n}\n[planner] done\n{'n': 9}\n]\n{\"n\":2}\nbye\n", "[1 2] []"},
	"after a prefix":          {"data: {\"n\":1}\nINFO:root:{\"n\":2}\ndata: [DONE]\n\ufeff{\"n\":3}\n", "[1 2 3] []"},
	"a print that quotes":     {"got {\"n\": oops}\n{\"n\":1}\n", "[1] []"},
	"cut off in a string":     {"{\"n\":9,\"a\":\"b\n{\"n\":1}\n", "[1] [the JSON record is cut off]"},
	"cut off after a colon":   {"{\"n\":9,\"a\":\n{\"n\":1}\n{\"n\":2}\n", "[1 2] [the JSON record is cut off]"},
	"cut off and run on":      {"{\"n\":9,\"a\":\"b{\"n\":1}\n", "[1] [the JSON record is cut off]"},
	"parts of a broken one":   {"{\n  \"a\": oops,\n  \"b\": {\"n\": 9}\n}\n{\"n\":1}\n", "[1] [broken JSON 1 lines further down: invalid character 'o' looking for beginning of value]"},
	"closed too early":        {"data: {\"a\"}null,\"b\":{\"n\":9}}\n{\"n\":1}\n", "[1] []"},
	"a broken element":        {"[\n  {\"n\": 1},\n  {\"n\" 9},\n  {\"n\": 2}\n]\n", "[1 2] [broken JSON at column 6: invalid character '9' after object key]"},
	"a broken inline element": {"[{\"n\": 1}, {\"a\" 9}, {\"n\": 2}]\n", "[1 2] [broken JSON at column 6: invalid character '9' after object key]"},
	"a cut-off page":          {"{\"data\": [{\"n\": 1}, {\"n\": 2}, {\"n\": 9, \"a\n", "[] [the JSON record is cut off]"},
	"a cut-off array":         {"[{\"n\": 1}, {\"n\": 9, \"a\n", "[1] [the JSON record is cut off]"},
	"too deep":                {`{"n":9,"a":` + strings.Repeat("[", 400) + strings.Repeat("]", 400) + "}\n{\"n\":1}\n", "[1] [JSON is nested more than 256 levels deep]"},
	"just too deep":           {`{"n":9,"a":` + strings.Repeat("[", 256) + strings.Repeat("]", 256) + "}\n", "[] [JSON is nested more than 256 levels deep]"},
	"just deep enough":        {`{"n":1,"a":` + strings.Repeat("[", 255) + strings.Repeat("]", 255) + "}\n", "[1] []"},
}

func TestDecode(t *testing.T) {
	for name, c := range cases {
		if got := fmt.Sprint(decode(c.text)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestBlockBoundariesChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range cases {
		for range 30 {
			var blocks []string
			var pending []byte
			for rest := c.text; rest != ""; {
				seen, n := len(pending), min(len(rest), 1+random.IntN(20))
				pending, rest = append(pending, rest[:n]...), rest[n:]
				cut := numbered.Cut(pending, seen, []reader.Flow{reader.More, reader.Paused}[random.IntN(2)])
				blocks, pending = append(blocks, string(pending[:cut])), pending[cut:]
			}
			if got := fmt.Sprint(decode(append(blocks, string(pending))...)); got != c.want {
				t.Errorf("%s as %q: got %s, want %s", name, blocks, got, c.want)
				break
			}
		}
	}
}

func TestWholeValueIsNotHeldBack(t *testing.T) {
	for text, want := range map[string]int{`{"n":1}`: 7, "{\"n\":1}\n{\"n\"": 8, "print\n{\n": 6, "half a pri": 0} {
		if got := numbered.Cut([]byte(text), 0, reader.Paused); got != want {
			t.Errorf("%q is cut at %d", text, got)
		}
	}
}

func TestABatchPicksFormatsByTheKeysOfItsLatestSyntax(t *testing.T) {
	lettered := jsontext.New([]*reader.Format{{
		Keys:   []string{"letter"},
		Decode: func(b *reader.Batch, _ *fastjson.Value) { b.AddPayload("lettered") },
	}})
	batch := reader.NewBatch(record.NewSymbols(), false)
	var got []any
	for _, syntax := range []*jsontext.Syntax{numbered, lettered, numbered} {
		decoded, _ := batch.Decode(syntax, []byte("{\"n\":1}\n{\"letter\":\"a\"}\n"), reader.Decoded{})
		for _, draft := range decoded.Drafts {
			got = append(got, draft.Payload)
		}
	}
	if want := "[1 lettered 1]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
