package tokencsv_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestCountsUnderBareWords(t *testing.T) {
	for text, want := range map[string][3]int64{
		"model,input,output\ngpt-4o,100,10\ngpt-4o,200,20":                              {300, 30, 0},
		"Usage\nAgent;Input;Output;Cached;Reasoning\nplanner;100;10;40;why not\n":       {100, 10, 40},
		"model,in,out\nm,1,2\nmodel,in,out\nm,3,4\n":                                    {4, 6, 0},
		"model,prompt,completion\ngpt-4o,100,10\n":                                      {100, 10, 0},
		"model,input,output\n" + strings.Repeat("gpt-4o,10,1\n", 9) + "gpt-4o,oops,1\n": {90, 9, 0},
		"model,input,output,input_tokens,output_tokens\ngpt-4o,12,144,7,2\n":            {7, 2, 0},
		"model,input,output\ngpt-4o,What is 2+2?,4\ngpt-4o,12,144\n":                    {},
		"model,input,output\ngpt-4,30,60\ngpt-4o,2.50,10\n":                             {},
		"pump,input,output\np1,100,10\n":                                                {},
	} {
		if got := ingesttest.Text(t, text).Snapshot.Totals(); [3]int64{got.Input, got.Output, got.CacheRead} != want {
			t.Errorf("%q: %+v, want %v", text, got, want)
		}
	}
}
