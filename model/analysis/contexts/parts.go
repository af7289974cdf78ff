package contexts

import "github.com/tracewalk/tracewalk/model"

// ByTrace returns a bill for each trace. It has the contexts that lie wholly in the trace, and of
// those that go on over several turns, only the advice that points into it.
func (b *Bill) ByTrace() map[model.TraceKey]*Bill {
	whole := map[model.TraceKey][]*Context{}
	var longer []*Context
	for _, c := range b.Contexts {
		first := c.Series[0].Span.Trace()
		if first.Same(c.Series[len(c.Series)-1].Span.Trace()) {
			whole[first.Key()] = append(whole[first.Key()], c)
		} else {
			longer = append(longer, c)
		}
	}
	bills := map[model.TraceKey]*Bill{}
	for key, found := range whole {
		bills[key] = newBill(found)
	}
	for _, c := range longer {
		for _, a := range c.Advice {
			key := a.Span.Trace().Key()
			if bills[key] == nil {
				bills[key] = new(Bill)
			}
			if a.Loss == nil || a.Times == 1 { // or else it sums the losses of other turns too
				bills[key].Advice = append(bills[key].Advice, a)
			}
		}
	}
	return bills
}
