package contexts

// Group is the sources of one kind and name, such as all the results of one tool.
type Group struct {
	Kind Kind
	Name string
	// Sources has the costliest first.
	Sources []*Source
	// These are the sums of its sources'.
	Tokens, Input int64
	Cost          float64
	// Estimated says that over a twentieth of its input is of sources that are.
	Estimated bool
}

type groupKey struct {
	kind Kind
	name string
}

// Groups sums the context's sources by kind and name, the costliest first. It takes time in
// proportion to their number.
func (c *Context) Groups() []Group { return groupsOf(c.Spend, c) }

// Groups is Context.Groups over all contexts.
func (b *Bill) Groups() []Group { return groupsOf(b.Spend, b.Contexts...) }

func groupsOf(whole Spend, all ...*Context) (groups []Group) {
	places := map[groupKey]int{}
	for _, c := range all {
		for _, s := range c.Sources {
			i, isKnown := places[groupKey{s.Kind, s.Name}]
			if !isKnown {
				i = len(groups)
				places[groupKey{s.Kind, s.Name}] = i
				groups = append(groups, Group{Kind: s.Kind, Name: s.Name})
			}
			groups[i].Sources = append(groups[i].Sources, s)
		}
	}
	for i := range groups {
		groups[i].sum(whole)
	}
	rank(groups, whole)
	return groups
}

// GroupOf sums any of the spend's sources. The group has no kind or name.
func (s Spend) GroupOf(sources ...*Source) Group {
	g := Group{Sources: sources}
	g.sum(s)
	return g
}

func (g *Group) sum(whole Spend) {
	var estimated int64
	for _, s := range g.Sources {
		g.Tokens += s.Tokens
		g.Input += s.Input
		g.Cost += s.Cost
		if s.Estimated {
			estimated += s.Input
		}
	}
	g.Estimated = estimated*20 > g.Input
	rank(g.Sources, whole)
}

// Sizes returns the tokens that some of the context's sources took in each call of its Series.
func (c *Context) Sizes(sources ...*Source) []int64 {
	sizes := make([]int64, len(c.Series)+1)
	for _, s := range sources {
		for _, stay := range s.stays {
			sizes[stay.from] += stay.tokens
			sizes[stay.to] -= stay.tokens
		}
	}
	for i := 1; i < len(sizes); i++ {
		sizes[i] += sizes[i-1]
	}
	return sizes[:len(c.Series)]
}
