package tokencsv_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestCountsUnderBareWords(t *testing.T) {
	for text, want := range map[string][3]int64{
		"ts,model,input,output\n2026-10-05,gpt-4o,100,10\n2026-10-05,gpt-4o,200,20":     {300, 30, 0},
		"Usage\nAgent;Input;Output;Cached;Reasoning\nplanner;100;10;40;why not\n":       {100, 10, 40},
		"run,model,in,out\nr,m,1,2\nrun,model,in,out\nr,m,3,4\n":                        {4, 6, 0},
		"agent,prompt,completion\ncritic,100,10\n":                                      {100, 10, 0},
		"agent,input,output\n" + strings.Repeat("critic,10,1\n", 9) + "critic,oops,1\n": {90, 9, 0},
		"agent,input,output,input_tokens,output_tokens\ncritic,12,144,7,2\n":            {7, 2, 0},
		"agent,input,output\ncritic,What is 2+2?,4\ncritic,12,144\n":                    {},
		"date,model,input,output\n2026-10-05,gpt-4,30,60\n2026-10-05,gpt-4o,2.50,10\n":  {},
		"model,input,output\ngpt-4,30,60\ngpt-4o,5,15\n":                                {},
		"pump,input,output\np1,100,10\n":                                                {},
	} {
		if got := ingesttest.Text(t, text).Snapshot.Totals(); [3]int64{got.Input, got.Output, got.CacheRead} != want {
			t.Errorf("%q: %+v, want %v", text, got, want)
		}
	}
}
