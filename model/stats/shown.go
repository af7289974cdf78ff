package stats

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/query"
)

// Shown returns the Groups that are worth a row of a table for people. It leaves out a group
// that is only the rest of the work around some calls, as the prompts and tools are in a table
// by day and model. Such a group has no call and lacks a value, and each value that it has is
// also that of a group with calls. Its spans still count in Total.
func (s *Stats) Shown() []*Group {
	type keyAndValue struct {
		key   int
		value query.Value
	}
	if s.Total.Calls == 0 {
		return s.Groups
	}
	ofCalls := map[keyAndValue]bool{}
	for _, g := range s.Groups {
		for key, value := range g.Values {
			if g.Calls > 0 {
				ofCalls[keyAndValue{key, value}] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Groups), func(g *Group) bool {
		lacksValue := false
		for key, value := range g.Values {
			if value.Text == "" {
				lacksValue = true
			} else if !ofCalls[keyAndValue{key, value}] {
				return false
			}
		}
		return lacksValue && g.Calls == 0
	})
}
