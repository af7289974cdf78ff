package otlp

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

var tooDeep = strings.Repeat("[", jsontree.MaxDepth+1) + strings.Repeat("]", jsontree.MaxDepth+1)

func TestAnyValueInEveryForm(t *testing.T) {
	number := func(text string) reader.Value { return reader.Value{Text: text, Type: field.Number} }
	asJSON := func(text string) reader.Value { return reader.Value{Text: text, Type: field.JSON} }
	long := strings.Repeat("x", 2*maxShortList)
	d := jsonDecoderOf(reader.NewBatch(record.NewSymbols(), true))
	for anyValue, want := range map[string]reader.Value{
		`{"stringValue":"a: b"}`:                    reader.Text("a: b"),
		"{\n\t\"string_value\" : \"a\"\r\n}":        reader.Text("a"),
		`{"stringValue":"say \"hi\"\n"}`:            reader.Text("say \"hi\"\n"),
		`{"stringValue":"a\\"}`:                     reader.Text(`a\`),
		`{"stringValue":""}`:                        reader.Text(""),
		`{"bytesValue":"AQI="}`:                     reader.Text("AQI="),
		`{"boolValue":true}`:                        {Text: "true", Type: field.Bool},
		`{"intValue":"12"}`:                         number("12"),
		`{"IntValue":12}`:                           number("12"),
		`{"intValue":"1\u0032"}`:                    number("12"),
		`{"doubleValue":"NaN"}`:                     number("NaN"),
		`{"arrayValue":{}}`:                         asJSON("[]"),
		`{"arrayValue":null}`:                       {},
		`{"stringValue":null}`:                      {},
		`{}`:                                        {},
		`null`:                                      {},
		`"a:b"`:                                     {},
		``:                                          {},
		`{"a:":"x"}`:                                asJSON("[]"),
		`{"stringValue":"a","intValue":"1"}`:        number("1"),
		`{"stringValue":"a\n","bytesValue":"b"}`:    reader.Text("b"),
		`{"stringValue":null,"intValue":"1"}`:       number("1"),
		`{"intValue":"1","stringValue":null}`:       number("1"),
		`{"arrayValue":null,"stringValue":"short"}`: reader.Text("short"),

		`{"intValue":"12","type":"INT"}`:                number("12"),
		`{"intValue":"12","defaultValue":"7"}`:          number("12"),
		`{"intValue":"12","hasValue":true}`:             number("12"),
		`{"intvalue":"12","type":"INT"}`:                number("12"),
		`{"intValue":"12","a":` + tooDeep + `,"b":"c"}`: number("12"),
		`{"type":"INT","intValue":"12"}`:                number("12"),
		`{"int_value":"12","value":"x"}`:                number("12"),
		`{"intValue":"12","intValue":"13"}`:             number("12"),
		`{"stringValue":"a","stringValueStrindex":0}`:   reader.Text("a"),

		`{"arrayValue":{"values":[{"intValue":"1"},{"stringValue":"a"}]}}`:    asJSON(`[1,"a"]`),
		`{"arrayValue":{"values":[{"stringValue":"` + long + `"}]}}`:          asJSON(`["` + long + `"]`),
		`{"kvlistValue":{"values":[{"key":"k","value":{"boolValue":true}}]}}`: asJSON(`{"k":true}`),
	} {
		for range 2 { // the second time, a short list is remembered
			if got := d.value(raw(anyValue)); got != want {
				t.Errorf("%s gives %+v, want %+v", anyValue, got, want)
			}
		}
	}
}

func TestAnyValuePastTheDepthLimit(t *testing.T) {
	for anyValue, wantRefusal := range map[string]bool{
		`{"arrayValue":` + tooDeep + `}`:                   true,
		`{"stringValue":"a","arrayValue":` + tooDeep + `}`: true,
		tooDeep:                             true,
		`{"stringValue":"` + tooDeep + `"}`: false,
		`"` + tooDeep + `"`:                 false,
	} {
		d := jsonDecoderOf(reader.NewBatch(record.NewSymbols(), true))
		d.checkLimits(raw(anyValue))
		if refused := d.limitErr != nil; refused != wantRefusal {
			t.Errorf("%.40s: refused is %v, want %v", anyValue, refused, wantRefusal)
		}
	}
}
