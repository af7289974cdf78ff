package wording_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/report/wording"
)

func TestPathEndingsAreAsShortAsTellsThemApart(t *testing.T) {
	want := map[string]string{
		"/Users/alexandra/work/shop": "work/shop",
		"/Users/alexandra/play/shop": "play/shop",
		"shop":                       "shop",
		"/Users/alexandra/docs/":     "docs",
		`C:\src\workshop`:            "workshop",
		"/a/api":                     "/a/api",
		"/b/a/api":                   "b/a/api",
		"/":                          "/",
		"":                           "",
	}
	paths := slices.Collect(maps.Keys(want))
	if got := wording.PathEndings(append(paths, paths...)); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
