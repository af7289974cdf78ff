package contexts

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// A call goes on from the one whose messages it repeats. Without messages, it needs other evidence:
// the earlier call asked for tools, the log is a coding agent's, or the input keeps rising as a
// history does. Calls that merely follow one another are not linked, since each false link would
// be a false cache loss.

// evidence is how well a call is shown to go on from another.
type evidence uint8

const (
	noEvidence evidence = iota
	shrank              // it must be the next call of that agent, but it has less input
	rose                // calls from this place keep a history, and the counts fit
	answered            // it was sent the results that the other asked for
	cached              // it read from the cache just what the other was sent
)

// place is where in a program calls are made.
type place struct {
	latest *step
	// trend is positive if at least two of three calls fit the one before.
	trend int
}

type placeKey struct {
	lane *lane
	site record.Key
}

func (p *place) add(s *step) {
	if p.latest == nil || fits(p.latest, s) {
		p.trend++
	} else {
		p.trend -= 2
	}
	p.latest = s
}

// link divides the steps into chains, each of which has one history.
func (s *session) link() {
	const mostOpen = 16
	for i, call := range s.steps {
		chain, isAside := chainFor(call, s.chains, s.steps[i+1:])
		if chain < 0 {
			chain = len(s.chains)
			s.chains = append(s.chains, nil)
		}
		s.chains[chain] = append(s.chains[chain], call)
		if !isAside {
			open := slices.DeleteFunc(call.lane.open, func(other int) bool { return other == chain })
			call.lane.open = open[max(len(open)-mostOpen, 0):]
			call.lane.open = append(call.lane.open, chain)
		}
	}
}

// chainFor returns the chain that a step goes on, or -1. A step is an aside if none goes on from it.
func chainFor(s *step, chains [][]*step, later []*step) (chain int, isAside bool) {
	if s.isAlone {
		return -1, true
	}
	chain = -1
	best := noEvidence
	bestHasModel := false
	for _, candidate := range slices.Backward(s.lane.open) {
		last := chains[candidate][len(chains[candidate])-1]
		if s.previous == last {
			s.isSure = true
			return candidate, false
		}
		found := weigh(last, s)
		if found == noEvidence {
			continue
		}
		if isDetour(last, s, later) {
			isAside = s.lane.isLog
			continue
		}
		hasModel := last.sameModel(s)
		if chain < 0 || hasModel && !bestHasModel || hasModel == bestHasModel && found > best {
			chain = candidate
			best = found
			bestHasModel = hasModel
			s.isSure = found != rose || !last.sameTurn(s)
		}
	}
	return chain, isAside && chain < 0
}

// weigh says how well the counts and spans show that s goes on from before.
func weigh(before, s *step) evidence {
	hasGrown := s.input() >= before.input()
	isSameSite := before.site == s.site
	bothHavePrompts := before.said != nil && s.said != nil
	found := noEvidence
	switch {
	case !before.sameModel(s) && !mayChangeModel(before, s):
	case s.lane.isLog:
		found = answered
	case overlaps(before, s):
	case bothHavePrompts && !shareSystemPrompt(before.said, s.said):
	case before.askedTools && hasGrown && (isSameSite || fits(before, s)):
		found = answered
	case before.askedTools && isSameSite:
		found = shrank
	case bothHavePrompts && !readsCacheOf(before, s): // or else the provider keeps the history
	case isSameSite && fits(before, s) && s.place.trend > 0:
		found = rose
	}
	if found >= rose && readsCacheOf(before, s) {
		return cached
	}
	return found
}

// fits reports whether s has room for all that before was sent, and for its reply.
func fits(before, s *step) bool { return s.input() >= before.input()+before.reply() }

// readsCacheOf reports whether s read from the cache about what before was sent.
func readsCacheOf(before, s *step) bool {
	const block = 128
	read := int64(s.usage.CacheRead)
	return read > 0 && read > before.input()-block && read <= before.usage.Tokens()
}

// overlaps reports whether s began before the other call was half done. Clocks are too coarse to ask for more.
func overlaps(before, s *step) bool {
	start := s.span.Start()
	return start != 0 && start < before.span.Start()+int64(before.span.Duration()/2)
}

// mayChangeModel tells a change of model from a side call to another, such as for a title.
func mayChangeModel(before, s *step) bool {
	isAwaited := before.askedTools || !before.sameTurn(s) || fits(before, s)
	return before.isCompacted || isAwaited && s.input() >= before.input()/2 && s.input() <= before.input()*4
}

// isDetour reports whether s, which has another model or less input than before, is only a side
// call: the next call to before's model goes on from before, and not from s.
func isDetour(before, s *step, later []*step) bool {
	const mostAhead = 4
	hasGrown := s.input() >= before.input()
	if before.isCompacted || hasGrown && before.sameModel(s) {
		return false
	}
	for _, next := range later[:min(len(later), mostAhead)] {
		if next.lane != s.lane || next.isAlone || !next.sameModel(before) {
			continue
		}
		readsMoreThanSent := int64(next.usage.CacheRead) > s.usage.Tokens()
		leadsOn := fits(s, next) && !readsMoreThanSent && (hasGrown || s.askedTools || !s.sameTurn(next))
		return fits(before, next) && !leadsOn
	}
	return false
}

// shareSystemPrompt is false if both calls have a system prompt, and the two are not much alike.
func shareSystemPrompt(a, b *conversation.Call) bool {
	first, second := a.Prompt[0], b.Prompt[0]
	return first.Role != conversation.System || second.Role != conversation.System || first.Entry == second.Entry
}
