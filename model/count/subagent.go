package count

// Rule: a sub-agent's trace hangs under the last span that offered its key before it began.
//
// Claude Code and Codex write each sub-agent's log to a file of its own. The tool call that
// started it and the sub-agent share a key: an agent id where there is one, or else the
// prompt. The same prompt may be sent many times, so time decides among the offers.

// Offer is a span that says that it started a sub-agent with some key.
type Offer struct {
	Handle Handle
	Start  int64
	// InSubAgent says that the span is in the sub-agent's own trace, or in one that hangs in it.
	InSubAgent bool
}

// Starter returns the span that started a sub-agent, or zero. The offers are those of one
// key, in order of arrival. If all of them began after the sub-agent did, the first is taken.
func Starter(began int64, offers []Offer) Handle {
	var best Offer
	for _, offer := range offers {
		if offer.InSubAgent {
			continue // it would make a cycle
		}
		isInTime := offer.Start <= began
		isBetter := offer.Start > best.Start || best.Start > began
		if best.Handle == 0 || isInTime && isBetter {
			best = offer
		}
	}
	return best.Handle
}
