package query

// FilterTerms lists what a term can be, for completion: "is:error" where the values
// are a closed set, and "agent:" where they are not.
func FilterTerms() []string {
	var terms []string
	for _, label := range labels {
		if label.choices == nil {
			terms = append(terms, label.name+":")
			continue
		}
		for _, name := range label.choices.names {
			terms = append(terms, label.name+":"+name)
		}
	}
	for _, state := range stateNames() {
		terms = append(terms, "is:"+state)
	}
	return append(terms, "at:")
}
