package codex

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestWhichCountsAreNewCalls(t *testing.T) {
	last := record.Usage{Input: 100, Output: 10}
	other := record.Usage{Input: 150, Output: 20}
	total := runningTotal{300, 30}
	usual := counter{total: total, last: last}
	for name, c := range map[string]struct {
		before  counter
		total   runningTotal
		usage   record.Usage
		awaited bool
		want    bool
	}{
		"no tokens":                      {usual, runningTotal{400, 40}, record.Usage{}, true, false},
		"awaited, but all repeated":      {usual, total, last, true, false},
		"awaited, with a new total":      {usual, runningTotal{999, 30}, last, true, true},
		"awaited, with new usage":        {usual, total, other, true, true},
		"awaited, on an inherited total": {counter{inherited: true}, total, last, true, true},
		"first of an inherited total":    {counter{inherited: true}, total, last, false, false},
		"all repeated":                   {usual, total, last, false, false},
		"equal usage that adds up":       {usual, runningTotal{400, 40}, last, false, true},
		"only the input adds up":         {usual, runningTotal{400, 30}, last, false, false},
		"only the output adds up":        {usual, runningTotal{300, 40}, last, false, false},
		"only the usage changed":         {usual, total, other, false, false},
		"both changed":                   {usual, runningTotal{999, 99}, other, false, true},
		"adding up from a corrupt total": {counter{last: last}, runningTotal{100, 10}, last, false, false},
		"adding up from the first call":  {counter{total: runningTotal{100, 10}, last: last}, runningTotal{200, 20}, last, false, true},
	} {
		if got := c.before.advance(c.total, c.usage, c.awaited); got != c.want {
			t.Errorf("%s: new is %t, want %t", name, got, c.want)
		}
	}
}

func TestCounterRemembersTheLastCount(t *testing.T) {
	c := counter{inherited: true}
	usage := record.Usage{Input: 100, Output: 10}
	c.advance(runningTotal{300, 30}, usage, false)
	c.advance(runningTotal{300, 30}, record.Usage{}, false)
	if c.advance(runningTotal{300, 30}, usage, true) {
		t.Error("a count of no tokens made the counter forget the last call")
	}
	if !c.advance(runningTotal{400, 40}, usage, false) {
		t.Error("the total is still taken to be inherited")
	}
}
