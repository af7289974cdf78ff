package jsontree_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

func TestAppendIsValidAfterStringsWereRead(t *testing.T) {
	const text = `{"a":["\u0001é\"<\n",{},[],1.50,null],"b\\":{"c":true}}`
	v := fastjson.MustParse(text)
	for range 2 {
		if got := jsontree.Append(nil, v); string(got) != text || !json.Valid(got) {
			t.Errorf("%s", got)
		}
	}
}

func TestParseStopsExactlyAtTheLimitOnDepth(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + "12" + strings.Repeat("]", depth) }
	var parser jsontree.Parser
	if _, err := parser.Parse(nested(jsontree.MaxDepth)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := parser.Parse(nested(jsontree.MaxDepth + 1)); !jsontree.IsLimit(err) {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := parser.Parse(nested(200) + "," + nested(200)); err == nil || jsontree.IsLimit(err) {
		t.Errorf("two values: %v", err)
	}
}
