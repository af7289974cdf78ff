package query

import (
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// FilterTerms lists what a term can be, for completion: "is:error" where the values
// are a closed set, and "agent:" where they are not.
func FilterTerms() []string {
	closed := map[string][]string{
		"is":     slices.Sorted(maps.Keys(states)),
		"finish": record.FinishNames()[1:],
		"kind":   record.KindNames(),
	}
	var terms []string
	for _, key := range append(LabelNames(), "is", "at") {
		if closed[key] == nil {
			terms = append(terms, key+":")
		}
		for _, value := range closed[key] {
			terms = append(terms, key+":"+value)
		}
	}
	return terms
}
