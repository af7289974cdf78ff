package contexts

import "slices"

// ledger holds what is in a context now, and charges each call to it. A call costs little more
// than the holdings that are new in it: all pay the rate of its longest stretch through one running
// sum, and only those outside that stretch are corrected one by one.
type ledger struct {
	held  []holding // in the order of the prompt
	total int64     // their tokens

	calls int     // how many have been charged
	rates float64 // the sum of their longest stretches' rates
}

// holding is a source, or one message of it, while it has one size.
type holding struct {
	source *Source
	tokens int64
	// message is zero unless a recorded prompt has shown it.
	message messageKey
	// isOpening marks what the first call was sent.
	isOpening bool

	// These are the ledger's calls and rates when the holding was last settled.
	calls int
	rates float64
}

// add leaves out a holding of no size, unless it marks a message as seen.
func (l *ledger) add(h holding) {
	if h.tokens == 0 && h.message == (messageKey{}) {
		return
	}
	h.calls = l.calls
	h.rates = l.rates
	l.held = append(l.held, h)
	l.total += h.tokens
}

// resize gives a holding another size from the next call on.
func (l *ledger) resize(h *holding, tokens int64) {
	if calls := l.calls - h.calls; calls > 0 && h.tokens > 0 {
		h.source.Input += h.tokens * int64(calls)
		h.source.Cost += float64(h.tokens) * (l.rates - h.rates)
		h.source.stays = append(h.source.stays, stay{from: h.calls, to: l.calls, tokens: h.tokens})
	}
	l.total += tokens - h.tokens
	h.tokens = tokens
	h.calls = l.calls
	h.rates = l.rates
}

// remove takes out the holdings that leave, which it asks about in order.
func (l *ledger) remove(leaves func(*holding) bool) {
	kept := l.held[:0]
	for i := range l.held {
		if h := &l.held[i]; leaves(h) {
			l.resize(h, 0)
		} else {
			kept = append(kept, *h)
		}
	}
	l.held = kept
}

// sum returns the tokens of the holdings that count.
func (l *ledger) sum(counts func(*holding) bool) (tokens int64) {
	for i := range l.held {
		if counts(&l.held[i]) {
			tokens += l.held[i].tokens
		}
	}
	return tokens
}

// shrink takes some tokens from the holdings that give, each in proportion to its size.
func (l *ledger) shrink(tokens int64, gives func(*holding) bool) {
	rest := l.sum(gives)
	for i := range l.held {
		h := &l.held[i]
		if h.tokens == 0 || !gives(h) {
			continue
		}
		taken := tokens * h.tokens / rest
		tokens -= taken
		rest -= h.tokens
		if taken > 0 {
			l.resize(h, h.tokens-taken)
		}
	}
}

// charge divides the cost of a call, whose input is the ledger's total, among the holdings.
func (l *ledger) charge(p *pricing) {
	usual := p.longest()
	l.calls++
	l.rates += usual.rate
	correct := func(h *holding, from int64) {
		h.source.Cost += p.between(from, from+h.tokens) - float64(h.tokens)*usual.rate
	}
	first := 0
	for at := int64(0); at < usual.from; first++ {
		correct(&l.held[first], at)
		at += l.held[first].tokens
	}
	at := l.total
	for i := range slices.Backward(l.held[first:]) {
		if at <= usual.to {
			break
		}
		h := &l.held[first+i]
		at -= h.tokens
		correct(h, at)
	}
}
